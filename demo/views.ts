/** The page's two views. Each task comes back as it was left. */
import { hashOf } from "./address.js";
import { byId } from "./dom.js";
import { GAME, LOSS, RACE } from "./examples.js";
import { type Job, taskOf } from "./job.js";

export class Views {
  private readonly left = new Map<string, Omit<Job, "backend">>(
    [RACE, GAME, LOSS].map((spec) => [taskOf(spec), { spec, source: "link" }]),
  );
  private readonly tasks = { linear: "estimate", online: "equilibrium" };

  /** The task's job as it was left, on the back end of the present one. */
  jobOf(task: string, { backend }: Job): Job {
    return { spec: { task }, source: "link", ...this.left.get(task), backend };
  }

  show(job: Job, open: (job: Job) => void): void {
    const task = taskOf(job.spec);
    if (this.left.has(task)) this.left.set(task, job);
    if (task === "regret" || task === "equilibrium") this.tasks.online = task;
    for (const [view, own] of Object.entries(this.tasks)) {
      const link = byId<HTMLAnchorElement>(`view-${view}`);
      link.href = hashOf(this.jobOf(own, job));
      link.ariaCurrent = own === task ? "page" : null;
      link.onclick = (event): void => {
        // With a key held, the browser opens the link elsewhere.
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        if (own !== task) open(this.jobOf(own, job));
      };
    }
  }
}
