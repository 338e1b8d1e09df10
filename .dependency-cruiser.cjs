/** Imports point down this list, and never in a circle. Types count too. */
const LAYERS = ["index\\.ts", "cli/", "plot/", "tasks/", "runtime/", "io/", "backends/", "math/", "base/"];

module.exports = {
  forbidden: [
    { name: "circle", severity: "error", from: {}, to: { circular: true } },
    {
      name: "unresolved",
      severity: "error",
      from: {},
      to: { couldNotResolve: true, path: "^[.#]", pathNot: "build/|\\.wgsl" },
    },
    ...LAYERS.slice(1).map((layer, above) => ({
      name: "points-up",
      severity: "error",
      from: { path: `^src/${layer}` },
      to: { path: `^src/(${LAYERS.slice(0, above + 1).join("|")})` },
    })),
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    doNotFollow: { path: "^(?!src/)" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["node", "import", "default"] },
  },
};
