// Prints, as JSON, the top-level names that each page script declares, and those of other files that it uses.
// Usage: node page_script_uses.cjs <folder>

const path = require("node:path");
const ts = require("typescript");

const folder = path.resolve(process.argv[2]);
const program = ts.createProgram(ts.sys.readDirectory(folder, [".js"]), { allowJs: true, noLib: true, types: [] });
const checker = program.getTypeChecker();
const nameOf = (file) => path.relative(folder, file.fileName).replaceAll(path.sep, "/");

/** The variable, function or class that an identifier stands for. Types in comments are not visited. */
function declarationOf(identifier) {
  const { parent } = identifier;
  const isProperty = parent.name === identifier && !ts.isShorthandPropertyAssignment(parent);
  if (isProperty || parent.propertyName === identifier) return undefined;
  return checker.resolveName(identifier.text, identifier, ts.SymbolFlags.Value, false)?.valueDeclaration;
}

const report = {};
for (const file of program.getSourceFiles()) {
  const uses = {};
  const visit = (node) => {
    const home = ts.isIdentifier(node) && declarationOf(node)?.getSourceFile();
    if (home && home !== file) uses[node.text] = nameOf(home);
    ts.forEachChild(node, visit);
  };
  visit(file);
  const declares = [...file.locals.values()].filter((symbol) => symbol.flags & ts.SymbolFlags.Value);
  report[nameOf(file)] = { declares: declares.map((symbol) => symbol.name), uses };
}
console.log(JSON.stringify(report));
