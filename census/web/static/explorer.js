// Sends the model and each click's edit to the server, which returns the new text and its report.
const [model, draw, report, error] = ["model", "draw", "report", "error"].map((id) => document.getElementById(id));
const LONGEST_ADDRESS = 8000;
let pending = Promise.resolve();
let timer, sent;

// One request at a time, so that typing cannot fill the server's workers.
function update(edit) {
  clearTimeout(timer);
  pending = pending.then(() => send(edit));
}

async function send(edit) {
  const asked = { graph: model.graph.value, effect: model.effect.value };
  const body = JSON.stringify({ ...asked, ...edit });
  if (body === sent && !edit) return;
  report.ariaBusy = "true";
  try {
    const response = await fetch("/report", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.detail);
    if (edit && model.graph.value === asked.graph) model.graph.value = answer.graph;
    report.innerHTML = answer.html;
    error.textContent = "";
    sent = body;
    const address = `/?${new URLSearchParams({ ...asked, graph: answer.graph })}`;
    // An edit gets an entry in the history, so that Back undoes it.
    history[edit ? "pushState" : "replaceState"](null, "", address.length <= LONGEST_ADDRESS ? address : "/?graph=");
    enableDrawing();
  } catch (failure) {
    error.textContent = failure.message;
    sent = null;
  }
  report.ariaBusy = "false";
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
