import type { ESTree } from "rolldown/utils";
import { type Class, type Method, type Module, nameOf } from "./module.ts";

/** What a local name stands for in the text that is written, and the class of its value if that is known. */
interface Local {
  readonly text: string;
  readonly class?: Class;
  /** Whether it is a `let` of an inline method. */
  readonly isMutable?: boolean;
}

/** How an inline method that is written as a block returns: it sets the result, if that is wanted, and leaves the label. */
export interface Exit {
  readonly label: string;
  readonly result?: string;
}

export interface Call {
  readonly method: Method;
  readonly receiver: ESTree.Node;
  readonly operands: readonly ESTree.Node[];
}

/** The locals at some point of a method, `this` among them. */
export class Scope {
  constructor(
    readonly method: Method,
    /** The methods that its body is being written into. */
    readonly hosts: readonly Method[],
    readonly exit?: Exit,
    readonly locals = new Map<string, Local>(),
  ) {}

  get module(): Module {
    return this.method.owner.module;
  }

  get isGuest(): boolean {
    return this.hosts.length > 0;
  }

  get inner(): Scope {
    return new Scope(this.method, this.hosts, this.exit, new Map(this.locals));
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

  /** The inline method that an expression calls or, for a getter, reads. */
  inlineCallOf(node: ESTree.Node): Call | undefined {
    const [member, operands] = node.type === "CallExpression" ? [node.callee, node.arguments] : [node, undefined];
    const method = this.methodOf(member);
    if (!method?.isInline || (method.node.kind === "get") !== (operands === undefined)) return undefined;
    return { method, receiver: (member as ESTree.MemberExpression).object, operands: operands ?? [] };
  }

  /** Whether an expression is a parameter or a constant of an inline method, and so never changes. */
  isFixed(node: ESTree.Node): boolean {
    const local = this.locals.get(nameOf(node));
    return this.isGuest && local !== undefined && !local.isMutable;
  }

  refuse(what: string): never {
    throw new Error(`${this.module.path}: ${this.method.name} is marked @inline, and so cannot have ${what}`);
  }
}
