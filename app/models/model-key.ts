/** Decides whether an API key may go to a base URL. */
import { Failure } from "../../failure.ts";
import { isOpenAi, OPENAI_URL } from "../../providers/openai/address.ts";
import type { Settings } from "../settings.ts";

/** A key, and the server that it was set up for. */
export interface Credential {
  key: string;
  baseUrl: string;
}

/** A key belongs to the base URL that stands beside it, else to the shell's, else to OpenAI. */
export function credentials({ shell, dotenv }: Settings): Credential[] {
  return [shell, dotenv.unchecked].flatMap(({ OPENAI_API_KEY: key, OPENAI_BASE_URL: baseUrl }) =>
    key?.trim()
      ? [{ key: key.trim(), baseUrl: baseUrl || shell.OPENAI_BASE_URL || OPENAI_URL }]
      : []
  );
}

/** So neither a flag nor someone else's `.env` can send the shell's key to a stranger. */
export function keyFor(baseUrl: string, known: Credential[]): string | undefined {
  return known.find((credential) =>
    URL.parse(credential.baseUrl)?.origin === new URL(baseUrl).origin ||
    isOpenAi(credential.baseUrl) && isOpenAi(baseUrl)
  )?.key;
}

/** The key that was set up for `baseUrl`. A faulty one in `.env` is refused only if it is that. */
export function usualKey(settings: Settings, baseUrl: string): string | undefined {
  const key = keyFor(baseUrl, credentials(settings));
  const isFromDotenv = key !== undefined && key !== settings.shell.OPENAI_API_KEY?.trim();
  return isFromDotenv ? settings.dotenv.get("OPENAI_API_KEY")?.trim() : key;
}

/** The key that `--api-key-env` names. */
export function namedKey(settings: Settings, variable: string): string {
  const key = settings.get(variable)?.trim();
  if (key) return key;
  // It may be the key itself, given by mistake.
  const name = /^[A-Z_][A-Z\d_]*$/.test(variable) ? variable : "The variable";
  throw new Failure("usage", `${name}, named by --api-key-env, is not set.`, {
    hint: "Give the name of a variable, in the shell or in .env, that holds the key.",
  });
}
