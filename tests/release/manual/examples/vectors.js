// Test solver.js against a file of vectors, with no Python at hand:
//
//   lpsbm vectors lp dlp --out vectors.json
//   node examples/vectors.js vectors.json

const { readFileSync } = require("node:fs");
const { number, solve } = require("./solver.js");

const { format, flags, vectors } = JSON.parse(readFileSync(process.argv[2], "utf8"));
if (format !== 1) throw new Error(`unknown format ${format}`);

const passes = {
  lp: ({ scores }, expected) =>
    expected.scores.every((row, i) => row.every((x, k) => Math.abs(scores[i][k] - number(x)) <= 1e-9)),
  // Any member of the optimal set is right.
  dlp: ({ solutions }, expected) => expected.solutions.map(String).includes(String(solutions[0])),
};

const ours = vectors.filter(({ problem }) => problem.task in passes);
const failed = ours.filter(({ problem, expected }) => !passes[problem.task](solve(problem), expected));
for (const { id } of failed) console.log(`failed: ${id}`);

// A mistake is suspected when every vector of a task that catches it has failed.
for (const task of Object.keys(passes)) {
  for (const [flag, mistake] of Object.entries(flags)) {
    const catching = ours.filter((vector) => vector.problem.task === task && vector.flags.includes(flag));
    if (catching.length && catching.every((vector) => failed.includes(vector))) console.log(`${task} suspect: ${mistake}`);
  }
}
console.log(`${ours.length - failed.length} of ${ours.length} vectors passed`);
process.exitCode = failed.length ? 1 : 0;
