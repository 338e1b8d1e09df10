/** The browser's history, with an entry for each thing that the visitor did, so that Back undoes it. */
import { hashOf } from "./address.js";
import type { Job, Linked } from "./job.js";

export class Trail {
  /** An address lacks the files, and the methods that sit out. These last until the page is left. */
  private readonly jobs = new Map<unknown, Job>();
  private gesture?: object;

  /** The job of the entry that the browser has moved to, if this page made it. */
  arrive(): Job | undefined {
    this.gesture = undefined;
    return this.jobs.get(history.state);
  }

  /**
   * @param before What the present entry should show, if the visitor has moved on before it ran.
   * @param gesture Changes that share it, such as the letters of one formula, share an entry.
   */
  record(job: Job, before: Linked, gesture?: object): void {
    if (!gesture || gesture !== this.gesture) {
      if (this.jobs.has(history.state)) this.showAddress(before);
      history.pushState(Math.random(), "", hashOf(job));
    }
    this.gesture = gesture;
    this.jobs.set(history.state, job);
  }

  /** Safari refuses many changes of the address in a row, so this waits until the job runs. */
  showAddress(running: Linked): void {
    history.replaceState(history.state, "", hashOf(running));
  }
}
