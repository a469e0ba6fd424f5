import type { ESTree } from "rolldown/utils";
import { type Class, type Method, type Module, nameOf } from "./module.ts";

/** What a local name stands for in the text that is written, and the class of its value if that is known. */
interface Local {
  readonly text: string;
  readonly class?: Class;
}

/** The locals at some point of a method, `this` among them. */
export class Scope {
  constructor(
    readonly method: Method,
    /** The methods that its body is being written into. */
    readonly hosts: readonly Method[],
    readonly locals = new Map<string, Local>(),
  ) {}

  get module(): Module {
    return this.method.owner.module;
  }

  get isGuest(): boolean {
    return this.hosts.length > 0;
  }

  get inner(): Scope {
    return new Scope(this.method, this.hosts, new Map(this.locals));
  }

  classOf(node: ESTree.Node | null): Class | undefined {
    if (node?.type === "ThisExpression") return this.locals.get("this")?.class;
    if (node?.type === "Identifier") return this.locals.get(node.name)?.class;
    if (node?.type === "ParenthesizedExpression") return this.classOf(node.expression);
    if (node?.type === "TSAsExpression") return this.module.classOf(node.typeAnnotation);
    if (node?.type === "MemberExpression" && !node.computed && !node.optional)
      return this.classOf(node.object)?.classOfField(nameOf(node.property));
    const called = node?.type === "CallExpression" ? this.methodOf(node.callee) : undefined;
    return called?.owner.module.classOf(called.node.value.returnType?.typeAnnotation);
  }

  methodOf(node: ESTree.Node): Method | undefined {
    if (node.type !== "MemberExpression" || node.computed || node.optional) return undefined;
    return this.classOf(node.object)?.method(nameOf(node.property));
  }

  refuse(what: string): never {
    throw new Error(`${this.module.path}: ${this.method.name} is marked @inline, and so cannot have ${what}`);
  }
}
