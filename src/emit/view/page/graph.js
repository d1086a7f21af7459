// Draws a call graph from left to right, in layers.

const CHARACTER = 7.3, HEIGHT = 34, GAP_X = 42, GAP_Y = 7, LONGEST = 34;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Callers before callees, as far as recursion allows.
function callOrder(graph) {
  const seen = new Set(), order = [];
  const visit = (at) => {
    if (seen.has(at)) return;
    seen.add(at);
    graph.nodes[at].edges.toReversed().forEach((edge) => visit(edge.to));
    order.push(at);
  };
  graph.roots.toReversed().forEach(([root]) => visit(root));
  return order.reverse();
}

function layOut(graph) {
  const boxes = new Map(), layers = [];
  for (const at of callOrder(graph)) {
    const node = graph.nodes[at];
    const title = node.label.length > LONGEST ? node.label.slice(0, LONGEST - 1) + "…" : node.label;
    const entry = graph.roots.some(([root]) => root === at) ? "entry" : node.kind;
    const detail = entry + (node.bytes === null ? "" : `, ${node.bytes} B`);
    const width = CHARACTER * Math.max(title.length, detail.length * 0.85) + 16;
    boxes.set(at, { node, title, detail, width, height: HEIGHT, layer: 0, callers: [], approach: [] });
  }
  const placed = new Set();
  for (const box of boxes.values()) {
    placed.add(box);
    (layers[box.layer] ??= []).push(box);
    box.callees = box.node.edges.map((edge) => boxes.get(edge.to));
    box.callees.filter((callee) => !placed.has(callee)).forEach((callee) => (callee.layer = Math.max(callee.layer, box.layer + 1)));
  }
  for (const box of boxes.values()) box.routes = box.callees.map((callee) => route(box, callee, layers));

  const tall = (layer) => layer.reduce((sum, box) => sum + box.height + GAP_Y, 0);
  const height = layers.reduce((most, layer) => Math.max(most, tall(layer)), 0) + GAP_Y;
  let x = 4;
  for (const layer of layers) {
    // Near its callers, a box crosses the fewest edges.
    const pull = (box) => box.callers.reduce((sum, caller) => sum + caller.y, 0) / (box.callers.length || 1);
    layer.sort((a, b) => pull(a) - pull(b));
    const width = layer.reduce((most, box) => Math.max(most, box.width), 0);
    const gap = GAP_Y + (height - tall(layer)) / (layer.length + 1);
    let top = gap - GAP_Y / 2;
    for (const box of layer) {
      Object.assign(box, { x, width, y: top + box.height / 2 });
      top += box.height + gap;
    }
    x += width + GAP_X;
  }
  return { boxes, width: x - GAP_X + 4, height };
}

// The boxes that an edge goes through. In each layer on the way to a callee, one flat box keeps it room.
function route(caller, callee, layers) {
  const stops = [caller];
  for (let layer = caller.layer + 1; layer < callee.layer; layer++) {
    if (!callee.approach[layer]) layers[layer].push((callee.approach[layer] = { width: 0, height: 0, callers: [] }));
    stops.push(callee.approach[layer]);
  }
  stops.push(callee);
  if (callee.layer > caller.layer) stops.slice(1).forEach((stop, at) => stop.callers.push(stops[at]));
  return stops;
}

function outline(stops) {
  const steps = stops.slice(1).map((to, at) => {
    const x = stops[at].x + stops[at].width, y = stops[at].y;
    const [reach, lift] = to.x > x ? [GAP_X / 2, 0] : [GAP_X, HEIGHT * 0.9];
    return `M${x},${y} C${x + reach},${y - lift} ${to.x - reach},${to.y - lift} ${to.x},${to.y} h${to.node ? 0 : to.width}`;
  });
  return steps.join(" ") + " m-5,-3 l5,3 l-5,3";
}

function drawGraph(graph, chosen, choose) {
  const { boxes, width, height } = layOut(graph);
  const edges = svg("g", {}), nodes = svg("g", {});
  for (const box of boxes.values()) {
    const { node, x, y } = box;
    box.routes.forEach((stops, at) => {
      const near = node.function === chosen || stops.at(-1).node.function === chosen;
      const path = svg("path", { d: outline(stops), class: near ? "edge near" : "edge" }, svg("title", {}, node.edges[at].note));
      if (near) edges.append(path);
      else edges.prepend(path);
    });
    const marks = [node.kind, node.function === chosen && "chosen", node.loops.some(([, scalar]) => scalar) && "scalar"];
    const group = svg("g", { class: ["node", ...marks.filter(Boolean)].join(" "), tabindex: 0, role: "button" },
      svg("title", {}, `${node.label}: ${node.fate}`),
      svg("rect", { x, y: y - HEIGHT / 2, width: box.width, height: HEIGHT, rx: 6 }),
      svg("text", { x: x + 8, y: y - 2 }, box.title),
      svg("text", { x: x + 8, y: y + 11, class: "detail" }, box.detail));
    group.onclick = () => choose(node.function);
    group.onkeydown = (event) => event.key === "Enter" && choose(node.function);
    nodes.append(group);
  }
  // It shrinks a little to fit, and then scrolls.
  const style = `width: clamp(${width * 0.8}px, 100%, ${width}px)`;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, style }, edges, nodes);
}
