// Builds the page for the function that the address names after its `#`.

const byId = (id) => document.getElementById(id);
const chooser = /** @type {HTMLSelectElement} */ (byId("function"));
const data = JSON.parse(byId("data").textContent);
const names = new Map(data.names), generic = new Map(data.generic);
const variants = data.variants.map(({ graph, ir, assembly }) => ({ ...graph, ir: new Map(ir), assembly: new Map(assembly) }));
const LANGUAGES = { ir: "IR", assembly: "assembly" };
const hidden = new Set();
let drawn = variants.at(-1);

function chosen() {
  const name = new URLSearchParams(location.hash.slice(1)).get("function");
  return names.has(name) ? name : drawn?.nodes[drawn.roots[0]?.[0]]?.function;
}

function choose(name) {
  location.hash = new URLSearchParams({ function: name }).toString();
}

// The functions whose code holds that of an inlined one.
function hosts(variant, instances) {
  const reached = new Set(instances);
  for (const callee of reached) {
    if (callee.bytes !== null) continue;
    variant.nodes.filter((node) => node.edges.some((edge) => variant.nodes[edge.to] === callee)).forEach((node) => reached.add(node));
  }
  return new Set([...reached].filter((node) => node.bytes !== null).map((node) => node.function));
}

function variantColumn(variant, name, languages) {
  const instances = variant.nodes.filter((node) => node.function === name);
  const facts = html("div", { className: "cell facts" }, html("h2", {}, variant.name), html("p", { className: "faint" }, variant.summary));
  for (const node of instances) {
    const size = node.bytes === null ? "" : `, ${node.bytes} bytes`;
    facts.append(html("p", {}, html("span", { className: `badge ${node.kind}` }, node.label), ` ${node.fate}${size}`));
    node.loops.forEach(([text, scalar]) => facts.append(html("p", { className: scalar ? "loop scalar" : "loop" }, text)));
  }
  const code = (language) => {
    const listed = instances.filter((node) => variant[language].has(node.symbol));
    const blocks = listed.flatMap((node) => [
      html("h3", {}, `${LANGUAGES[language]}: ${node.symbol}`),
      listing(language, variant[language].get(node.symbol)),
    ]);
    return html("div", { className: "cell code" }, ...(blocks.length ? blocks : [absence(variant, instances)]));
  };
  return [facts, ...languages.map(code)];
}

function absence(variant, instances) {
  const note = (...words) => html("p", { className: "faint" }, ...words);
  if (!instances.length) return note("This variant does not call it.");
  const inlined = instances.filter((node) => node.kind !== "left" && node.kind !== "overridden");
  const links = [...hosts(variant, inlined)].flatMap((host) => [", ", html("a", { onclick: () => choose(host) }, names.get(host))]);
  return links.length ? note("Its code is in ", ...links.slice(1), ".") : note("Its code is outside this variant.");
}

function genericColumn(name, rows) {
  const facts = html("div", { className: "cell facts" }, html("h2", {}, "generic"), html("p", { className: "faint" }, "the input, with its variables in registers"));
  const code = html("div", { className: rows > 1 ? "cell code whole" : "cell code" }, html("h3", {}, `IR: ${name}`), listing("ir", generic.get(name) ?? ""));
  code.style.gridRow = `span ${rows}`;
  return rows ? [facts, code] : [facts];
}

function render() {
  const name = chosen();
  if (name === undefined) return byId("summary").replaceChildren("No variant was built.");
  const tab = (variant) => html("button", { ariaPressed: variant === drawn, onclick: () => ((drawn = variant), render()) }, variant.name);
  byId("tabs").replaceChildren(...variants.map(tab));
  byId("summary").replaceChildren(html("b", {}, drawn.name), `: ${drawn.summary}, ${drawn.bytes} bytes of code`);
  byId("graph").replaceChildren(drawGraph(drawn, name, choose));
  chooser.value = name;
  const place = variants.flatMap((variant) => variant.nodes).find((node) => node.function === name).location;
  byId("location").textContent = place ? `${place.file}:${place.line}` : "";

  const languages = Object.keys(LANGUAGES).filter((language) => !hidden.has(language));
  const columns = variants.filter((variant) => !hidden.has(variant)).map((variant) => variantColumn(variant, name, languages));
  if (!hidden.has(generic)) columns.unshift(genericColumn(name, languages.length));
  byId("columns").style.gridTemplateRows = `repeat(${1 + languages.length}, auto)`;
  byId("columns").replaceChildren(...columns.flat());
}

function addSwitch(key, text) {
  const onchange = () => (hidden.delete(key) || hidden.add(key), render());
  byId("switches").append(html("label", {}, html("input", { type: "checkbox", checked: true, onchange }), ` ${text}`));
}

document.title = `${data.name} · llspec`;
byId("name").textContent = data.name;
byId("triple").textContent = data.triple;
names.forEach((readable, value) => chooser.append(html("option", { value }, readable)));
chooser.onchange = () => choose(chooser.value);
addSwitch(generic, "generic");
variants.forEach((variant) => addSwitch(variant, variant.name));
Object.entries(LANGUAGES).forEach(([language, text]) => addSwitch(language, text));
onhashchange = render;
render();
