import { resolve } from "node:path";
import { Expansion } from "./expansion.ts";
import { Module } from "./module.ts";

interface Plugin {
  readonly name: string;
  readonly enforce: "pre";
  readonly transform: { filter: { id: RegExp }; handler(code: string, path: string): { code: string; map: null } };
}

/** For Rolldown and Vite: writes each method marked `@inline` into the methods that call it. See docs/architecture.md. */
export const inline: Plugin = {
  name: "inline",
  enforce: "pre",
  transform: {
    filter: { id: /\/src\/(random|kernel|recording|run|libraries)\/.*\.ts$/ },
    handler: (_code, path) => ({ code: expandModule(resolve(path)), map: null }),
  },
};

function expandModule(path: string): string {
  const module = Module.at(path);
  const imports = new Map<string, string>();
  const link = (home: Module, name: string): string => {
    const statement = `import { $${name} as # } from ${JSON.stringify(home.path)};`;
    const alias = imports.get(statement) ?? `${name}$${imports.size}`;
    imports.set(statement, alias);
    return alias;
  };
  let code = module.source;
  const methods = [...module.classes.values()].flatMap((owner) => [...owner.methods.values()]);
  for (const method of methods.toReversed()) {
    const { body } = method.node.value;
    if (method.owner.parent?.method(method.name)?.isInline) {
      throw new Error(`${path}: ${method.name} overrides a method that is marked @inline`);
    }
    if (body) code = code.slice(0, body.start) + new Expansion(link).bodyOf(method) + code.slice(body.end);
  }
  // An inline method takes the names of its module along, private ones included.
  const shared = methods.some(({ isInline }) => isInline) ? [...module.values] : [];
  const links = [...imports].map(([statement, alias]) => statement.replace("#", alias));
  return [code, ...links, ...shared.map((name) => `export { ${name} as $${name} };`)].join("\n");
}
