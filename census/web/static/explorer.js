// Sends the model and each click's edit to the server, which returns the new text and its report.
const [model, draw, report, error] = ["model", "draw", "report", "error"].map((id) => document.getElementById(id));
const LONGEST_ADDRESS = 8000;
// Hurried reports are asked for one at a time, and so are full ones: typing cannot fill the server's workers.
let hurried = Promise.resolve();
let full = Promise.resolve();
let timer, shown;

async function ask(question) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/report", { method: "POST", headers, body: JSON.stringify(question) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

function show(answer) {
  report.innerHTML = answer.html;
  error.textContent = "";
  enableDrawing();
}

function fail(failure) {
  error.textContent = failure.message;
  shown = null;
}

async function complete(question) {
  if (shown !== question) return;
  const answer = await ask(question).catch((failure) => shown === question && fail(failure));
  if (shown === question) show(answer);
}

async function send(edit) {
  const question = { graph: model.graph.value, effect: model.effect.value };
  if (!edit && JSON.stringify(question) === JSON.stringify(shown)) return;
  report.ariaBusy = "true";
  const answer = await ask({ ...question, ...edit, hurried: true }).finally(() => (report.ariaBusy = "false"));
  if (edit && model.graph.value === question.graph) model.graph.value = answer.graph;
  shown = Object.assign(question, { graph: answer.graph });
  show(answer);
  const address = `/?${new URLSearchParams(question)}`;
  // An edit gets an entry in the history, so that Back undoes it.
  history[edit ? "pushState" : "replaceState"](null, "", address.length <= LONGEST_ADDRESS ? address : "/?graph=");
  if (!answer.final) full = full.then(() => complete(question));
}

function update(edit) {
  clearTimeout(timer);
  hurried = hurried.then(() => send(edit)).catch(fail);
}

function onActivate(element, label, action) {
  Object.assign(element, { tabIndex: 0, role: "button", ariaLabel: label, onclick: action });
  element.onkeydown = (event) => event.key === "Enter" && action();
}

function enableDrawing() {
  const diagram = document.getElementById("diagram");
  if (!diagram) return;
  diagram.firstElementChild.role = "group";
  const { nodes, edges } = JSON.parse(diagram.dataset.drawing);
  let first = null;
  diagram.querySelectorAll(".node").forEach((node, index) =>
    onActivate(node, nodes[index], () => {
      if (draw.tool.value === "erase") return update({ remove: nodes[index] });
      if (first !== null && first !== index) update({ add: `${nodes[first]} ${draw.tool.value} ${nodes[index]}` });
      diagram.querySelector(".chosen")?.classList.remove("chosen");
      first = first === null ? index : null;
      node.classList.toggle("chosen", first !== null);
    }),
  );
  diagram.querySelectorAll(".edge").forEach((edge, index) => {
    edge.appendChild(edge.querySelector("path").cloneNode()).classList.add("grip");
    onActivate(edge, edges[index], () => draw.tool.value === "erase" && update({ remove: edges[index] }));
  });
}

function onSubmit(element, action) {
  element.addEventListener("submit", (event) => {
    if (event.target.closest("#exports")) return;
    event.preventDefault();
    action(event.submitter);
  });
}

model.oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(update, 350);
};
onSubmit(model, () => update());
onSubmit(report, (repair) => update({ [repair.name]: repair.value }));
onSubmit(draw, () => {
  update({ add: JSON.stringify(draw.variable.value.trim()) });
  draw.variable.value = "";
});
onpopstate = () => location.reload();
draw.hidden = false;
enableDrawing();
