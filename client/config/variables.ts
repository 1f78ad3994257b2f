/** Fills in an entry's references, in the forms that its own app knows. */
import { basename, dirname, resolve, sep } from "node:path";
import * as z from "zod";
import { Failure } from "../../failure.ts";
import type { Secrets } from "../../trace/secrets.ts";
import type { ConfiguredServer } from "./servers.ts";
import type { Machine } from "./sources.ts";
import { type App, HOSTS, type ReferenceForm } from "./hosts.ts";
import { readTextFile } from "../../system/text-file.ts";

/** One level of nesting lets a default be a reference itself. */
const REFERENCE = /\$\{((?:[^{}]|\{[^{}]*\})*)\}/g;
const SHELL_FORM = /^([A-Za-z_]\w*)(?::-(.*))?$/s;

/** Matches what is, or looks like, a reference in the app's files. */
export function referencesOf(app: App): RegExp {
  const { references } = HOSTS[app];
  const forms = references.includes("{env:NAME}")
    ? [String.raw`\{((?:env|file):[^{}]+)\}`, String.raw`(?!\$\{(?:env|file):)` + REFERENCE.source]
    : [REFERENCE.source];
  if (references.includes("$NAME")) forms.push(String.raw`\$([A-Za-z_]\w*)`);
  return new RegExp(forms.join("|"), "g");
}

export function withHome(path: string, { home }: Machine): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}

const INPUT = z.object({
  id: z.string(),
  description: z.string().optional().catch(undefined),
  default: z.string().optional().catch(undefined),
  password: z.boolean().optional().catch(true),
  options: z.array(z.union([
    z.string().transform((value) => ({ value, label: value })),
    z.object({ value: z.string(), label: z.string().optional() }),
  ])).min(1).optional().catch(undefined),
});

export type Input = z.infer<typeof INPUT>;

export interface ExpansionContext {
  machine: Machine;
  secrets: Secrets;
  /** Absent where there is nobody to ask. */
  ask?: (input: Input) => Promise<string>;
  warn: (text: string) => void;
  /** Hears of each variable of the shell whose value is taken. */
  onVariable?: (name: string) => void;
  /** Hears of each file whose content is taken. */
  onFile?: (path: string) => void;
  /** Gives the text that stands for a variable, an input or a file, whose value is then not taken. */
  standIn?: (name: string) => string;
}

export function variableName(words: string): string {
  return words.toUpperCase().replace(/\W/g, "_");
}

export function inputVariable(id: string): string {
  return `MCPLAB_INPUT_${variableName(id)}`;
}

export class Expander {
  readonly #server: ConfiguredServer;
  readonly #context: ExpansionContext;
  readonly #answers = new Map<string, string>();

  constructor(server: ConfiguredServer, context: ExpansionContext) {
    this.#server = server;
    this.#context = context;
  }

  failure(cause: string, hint: string): Failure {
    return new Failure("usage", `${this.#server.name} in ${this.#server.origin} ${cause}.`, {
      hint,
    });
  }

  lookUp(name: string): string | undefined {
    const { os, env } = this.#context.machine;
    const value = env.get(os === "windows" ? name.toUpperCase() : name);
    if (value !== undefined && this.#context.standIn) return this.#context.standIn(name);
    if (value !== undefined) this.#context.secrets.addNamed(name, value);
    if (value) this.#context.onVariable?.(name);
    return value;
  }

  optional(name: string): string | undefined {
    return this.lookUp(name) ?? this.#context.standIn?.(name);
  }

  required(name: string): string {
    const value = this.optional(name);
    if (value !== undefined) return value;
    throw this.failure(`needs the variable ${name}, which is not set`, `Set ${name} in the shell.`);
  }

  /**
   * What is filled in is never expanded again. `own` are the variables that the server gets, and
   * so may expand by itself, as mcp-remote and `sh -c` do.
   */
  async expand(text: string, { isSecret = false, own = {} } = {}): Promise<string> {
    let result = "";
    let end = 0;
    for (const match of text.matchAll(referencesOf(this.#server.source.app))) {
      const { 0: reference, index } = match;
      const body = match.slice(1).find(Boolean) ?? "";
      // As in "pa$word", a dollar sign may be only a character.
      const mayBeText = !reference.includes("{") &&
        (/[a-z]/.test(body) || /\w/.test(text[index - 1] ?? ""));
      const value = mayBeText ? this.lookUp(body) : await this.#valueOf(body, own);
      if (isSecret && value !== undefined) this.#context.secrets.add(value);
      result += text.slice(end, index) + (value ?? reference);
      end = index + reference.length;
    }
    return result + text.slice(end);
  }

  /** `undefined` leaves the reference as it is written. */
  async #valueOf(body: string, own: object): Promise<string | undefined> {
    const { app, folder } = this.#server.source;
    const { references, folderVariable } = HOSTS[app];
    const knows = (...forms: ReferenceForm[]): boolean =>
      forms.some((form) => references.includes(form));
    const [, kind, rest = ""] = /^(env|file):(?!-)(.+)$/.exec(body) ?? [];
    if (kind === "env" && knows("${env:NAME}", "{env:NAME}")) {
      const [, variable = rest, fallback] = SHELL_FORM.exec(rest) ?? [];
      return fallback === undefined ? this.required(variable) : this.lookUp(variable) || fallback;
    }
    if (kind === "file" && knows("${file:PATH}", "{file:PATH}")) return this.#fileContent(rest);
    const inEditorForm = knows("editor") ? await this.#editorValue(body) : undefined;
    if (inEditorForm !== undefined) return inEditorForm;
    const [, name, fallback] = SHELL_FORM.exec(body) ?? [];
    const isOwn = name !== undefined && Object.hasOwn(own, name);
    if (name === undefined && knows("${NAME}") && knows("editor")) return undefined;
    if (name === undefined || !knows("${NAME}")) {
      const meant = name ?? (kind === "env" && SHELL_FORM.exec(rest)?.[1]);
      const form = meant && references[0]?.replace("NAME", meant);
      const advice = form ? `; write ${form} for a variable` : "";
      const shown = body.replace(/:-.*/s, ":-…");
      if (!isOwn) this.#context.warn(`${app} passes \${${shown}} on as it is written${advice}`);
      return undefined;
    }
    const value = this.lookUp(name) ?? (name === folderVariable ? folder : undefined);
    if (fallback !== undefined) return value || await this.expand(fallback);
    return value ?? (isOwn ? undefined : this.required(name));
  }

  #fileContent(written: string): string {
    const { machine, secrets, onFile, standIn } = this.#context;
    if (standIn) return standIn(variableName(basename(written)));
    const path = resolve(dirname(this.#server.source.path), withHome(written, machine));
    const content = readTextFile(path).trim();
    onFile?.(path);
    secrets.add(content);
    return content;
  }

  async #editorValue(body: string): Promise<string | undefined> {
    const { folder } = this.#server.source;
    const [, kind, name = ""] = /^(input|command|config|workspaceFolder):(?!-)(.+)$/.exec(body) ??
      [];
    if (kind === "input") return await this.#input(name);
    if (kind === "workspaceFolder" && name === basename(folder)) return folder;
    if (kind) {
      throw this.failure(`uses \${${body}}, which only VS Code knows`, "Write its value instead.");
    }
    if (["workspaceFolder", "workspaceRoot", "cwd"].includes(body)) return folder;
    if (body === "workspaceFolderBasename") return basename(folder);
    if (body === "userHome") return this.#context.machine.home;
    return body === "pathSeparator" || body === "/" ? sep : undefined;
  }

  async #input(id: string): Promise<string> {
    const { secrets, ask, standIn } = this.#context;
    // An input that the file does not describe may well be a password.
    const input = [this.#server.inputs].flat().map((item) => INPUT.safeParse(item).data)
      .find((item) => item?.id === id) ?? { id, password: true };
    if (standIn) return !input.password && input.default || standIn(variableName(id));
    const value = this.#answers.get(id) ?? this.lookUp(inputVariable(id)) ??
      (ask ? await ask(input) : input.default);
    if (value === undefined) {
      throw this.failure(
        `asks for the input ${id}, and there is no terminal`,
        `Give it in the variable ${inputVariable(id)}.`,
      );
    }
    if (input.password) secrets.add(value);
    else secrets.addNamed(id, value);
    this.#answers.set(id, value);
    return value;
  }
}
