// Shows IR and assembly, with the vectors picked out.

const TOKENS = {
  ir: /(?<symbol>@"[^"]*"|@[\w.$]+)|(?<comment>;.*)|(?<vector><(?:vscale x )?\d+ x \w+>)|(?<label>^[\w.]+:)|(?<operation>(?<== |^ {2})[a-z]+)/gm,
  assembly: /(?<label>\.?LBB\w+:?)|(?<vector>%[xyz]mm\d+|\b[vqz]\d+(?:\.\w+)?)|(?<operation>(?<=^\t)[\w.]+)/gm,
};

// Past this many characters, colours would make the page slow.
const MOST_COLOURED = 200000;

function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function listing(language, text) {
  if (language === "assembly") text = text.replace(/^\t(\S+)\t/gm, (_, name) => `\t${name.padEnd(9)} `);
  // The metadata itself is not on the page.
  else text = text.replace(/(, ![\w.]+ !\d+)+$/gm, "");
  const block = html("pre", { className: language });
  let at = 0;
  for (const match of text.slice(0, MOST_COLOURED).matchAll(TOKENS[language])) {
    const className = Object.keys(match.groups).find((name) => match.groups[name]);
    block.append(text.slice(at, match.index), html("span", { className }, match[0]));
    at = match.index + match[0].length;
  }
  block.append(text.slice(at));
  return block;
}
