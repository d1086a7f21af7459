// Draws a call graph from left to right, in layers.

const CHARACTER = 7.3, HEIGHT = 34, GAP_X = 34, GAP_Y = 9, LONGEST = 34;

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
    boxes.set(at, { node, title, detail, width, layer: 0, callers: [] });
  }
  const placed = new Set();
  for (const box of boxes.values()) {
    placed.add(box);
    (layers[box.layer] ??= []).push(box);
    for (const callee of box.node.edges.map((edge) => boxes.get(edge.to))) {
      if (placed.has(callee)) continue;
      callee.layer = Math.max(callee.layer, box.layer + 1);
      callee.callers.push(box);
    }
  }
  const height = layers.reduce((most, layer) => Math.max(most, layer.length), 0) * (HEIGHT + GAP_Y) + GAP_Y;
  let x = 4;
  for (const layer of layers) {
    // Near its callers, a box crosses the fewest edges.
    const pull = (box) => box.callers.reduce((sum, caller) => sum + caller.y, 0) / (box.callers.length || 1);
    layer.sort((a, b) => pull(a) - pull(b));
    const width = layer.reduce((most, box) => Math.max(most, box.width), 0);
    layer.forEach((box, row) => Object.assign(box, { x, width, y: ((row + 0.5) * height) / layer.length }));
    x += width + GAP_X;
  }
  return { boxes, width: x - GAP_X + 4, height };
}

function drawGraph(graph, chosen, choose) {
  const { boxes, width, height } = layOut(graph);
  const edges = svg("g", {}), nodes = svg("g", {});
  for (const box of boxes.values()) {
    const { node, x, y } = box;
    for (const edge of node.edges) {
      const to = boxes.get(edge.to), from = x + box.width;
      const lift = to.x > x ? 0 : HEIGHT * 0.8;
      const near = node.function === chosen || to.node.function === chosen ? " near" : "";
      const d = `M${from},${y} C${from + GAP_X},${y - lift} ${to.x - GAP_X},${to.y - lift} ${to.x},${to.y} m-5,-3 l5,3 l-5,3`;
      edges.append(svg("path", { d, class: "edge" + near }, svg("title", {}, edge.note)));
    }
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
