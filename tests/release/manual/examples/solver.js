// Label propagation in JavaScript, as an implementation for lpsbm to check:
//
//   lpsbm check lp  --command "node examples/solver.js"
//   lpsbm check dlp --command "node examples/solver.js"

// A number in a problem line is an integer or a string such as "3/2".
function number(x) {
  const [top, bottom = 1] = String(x).split("/");
  return top / bottom;
}

const edgesOf = (problem) =>
  problem.edges.filter(([u, v]) => u !== v).map(([u, v, weight = 1]) => [u, v, number(weight)]);

// (I + 2λL)⁻¹Y by Gauss–Jordan elimination. The diagonal dominates, so no pivoting is needed.
function lp(problem) {
  const { nodes, classes, labels = [] } = problem;
  const rows = Array.from({ length: nodes }, (_, i) =>
    Array.from({ length: nodes + classes }, (_, j) => Number(j < nodes ? j === i : j - nodes === labels[i])),
  );
  for (const [u, v, weight] of edgesOf(problem)) {
    const coupling = 2 * number(problem.lambda) * weight;
    rows[u][u] += coupling;
    rows[v][v] += coupling;
    rows[u][v] -= coupling;
    rows[v][u] -= coupling;
  }
  for (let i = 0; i < nodes; i++) {
    const pivot = rows[i].map((x) => x / rows[i][i]);
    rows.forEach((row, r) => (rows[r] = r === i ? pivot : row.map((x, j) => x - row[i] * pivot[j])));
  }
  return { scores: rows.map((row) => row.slice(nodes)) };
}

// The least mismatches + 2λ·cut, by trying every assignment.
function dlp(problem) {
  const { nodes, classes, labels = [], sizes } = problem;
  const edges = edgesOf(problem);
  let best = { cost: Infinity };
  for (let code = 0; code < classes ** nodes; code++) {
    const z = Array.from({ length: nodes }, (_, i) => Math.floor(code / classes ** i) % classes);
    if (sizes?.some((size, k) => size !== z.filter((c) => c === k).length)) continue;
    const mismatches = labels.filter((label, i) => label !== null && label !== z[i]).length;
    const cut = edges.reduce((sum, [u, v, weight]) => sum + (z[u] !== z[v]) * weight, 0);
    const cost = mismatches + 2 * number(problem.lambda) * cut;
    if (cost < best.cost) best = { cost, z };
  }
  return { solutions: [best.z] };
}

const solve = (problem) => ({ lp, dlp })[problem.task](problem);

if (require.main === module) {
  require("node:readline")
    .createInterface({ input: process.stdin })
    .on("line", (line) => console.log(JSON.stringify(solve(JSON.parse(line)))));
}

module.exports = { number, solve };
