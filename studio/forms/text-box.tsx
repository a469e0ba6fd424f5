import { type ComponentProps, type ReactNode, useState } from "react";
import { Refusal } from "../editing/names.ts";

export type TextBoxProps = Omit<ComponentProps<"input">, "onChange" | "value"> & {
  value: string;
  /** May throw a `Refusal`, whose message is shown while the text stays in the box. */
  onChange(text: string): void;
};

/** Reports each keystroke, but shows what was typed until it is left, so that `0.` does not turn into `0`. */
export function TextBox({ value, onChange, onBlur, ...rest }: TextBoxProps): ReactNode {
  const [typed, setTyped] = useState<{ text: string; refusal?: string }>();
  const type = (text: string): void => {
    try {
      onChange(text);
      setTyped({ text });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setTyped({ text, refusal: error.message });
    }
  };
  return (
    <>
      <input
        spellCheck={false}
        autoComplete="off"
        aria-invalid={typed?.refusal !== undefined}
        value={typed?.text ?? value}
        onChange={({ target }) => type(target.value)}
        onBlur={(event) => {
          setTyped(undefined);
          onBlur?.(event);
        }}
        {...rest}
      />
      {typed?.refusal && <p className="note error">{typed.refusal}</p>}
    </>
  );
}

/** A name that other things refer to, and so changes only once it is finished. */
export function NameBox({ value, onChange, ...rest }: TextBoxProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const finish = (): void => {
    const name = typed?.trim().replace(/\s+/g, "_");
    setTyped(undefined);
    if (name && name !== value) onChange(name);
  };
  return (
    <input
      className="code"
      spellCheck={false}
      autoComplete="off"
      value={typed ?? value}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={finish}
      onKeyDown={({ key }) => (key === "Enter" ? finish() : key === "Escape" && setTyped(undefined))}
      {...rest}
    />
  );
}
