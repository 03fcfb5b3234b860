// Writes the benchmark's fleet with cdk8s-plus: node main.js FLEET.json OUTDIR
const fs = require("node:fs");
const { App, Chart } = require("cdk8s");
const kplus = require("cdk8s-plus-33");

/** @type {{workloads: {namespace: string, name: string}[], rules: {from: number, to: number, port: number}[]}} */
const fleet = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
const app = new App({ outdir: process.argv[3] });

/** @type {Map<string, Chart>} */
const charts = new Map();
const deployments = fleet.workloads.map(({ namespace, name }) => {
  let chart = charts.get(namespace);
  if (!chart) {
    chart = new Chart(app, namespace, { namespace });
    charts.set(namespace, chart);
    void new kplus.Namespace(chart, "namespace", { metadata: { name: namespace } });
    const deny = { default: kplus.NetworkPolicyTrafficDefault.DENY };
    void new kplus.NetworkPolicy(chart, "default-deny", { ingress: deny, egress: deny });
  }
  return new kplus.Deployment(chart, name, { containers: [{ image: "example.com/app:1", portNumber: 8080 }] });
});
for (const { from, to, port } of fleet.rules) {
  deployments[from].connections.allowTo(deployments[to], { ports: [kplus.NetworkPolicyPort.tcp(port)] });
}
app.synth();
