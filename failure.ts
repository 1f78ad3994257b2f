/** The kinds of failure, each with the exit status that scripts depend on. */
export const EXIT_CODES = {
  refused: 1,
  usage: 2,
  unauthorized: 3,
  unreachable: 4,
  protocol: 5,
  provider: 6,
  interrupted: 130,
} as const;

export type FailureCode = keyof typeof EXIT_CODES;

export interface FailureOptions {
  /** What to do about it, as one sentence. */
  hint?: string;
  /** Evidence shown between the cause and the hint, such as a server's last stderr lines. */
  details?: string[];
  cause?: unknown;
}

/** A failure as it travels between processes, or to a page. */
export interface FailureData {
  code: FailureCode;
  message: string;
  hint?: string;
  details?: string[];
}

/** An error meant for the person at the keyboard: the message names the cause. */
export class Failure extends Error {
  override readonly name = "Failure";
  readonly code: FailureCode;
  readonly hint?: string;
  readonly details: string[];

  constructor(code: FailureCode, message: string, options: FailureOptions = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.hint = options.hint;
    this.details = options.details ?? [];
  }

  /** Any other error is a fault of mcplab's own. */
  static from(error: unknown): Failure {
    if (error instanceof Failure) return error;
    return new Failure("refused", `mcplab itself failed: ${messageOf(error)}`, {
      hint: "Run it again with --debug, and report the stack trace.",
      cause: error,
    });
  }

  static fromData({ code, message, hint, details }: FailureData): Failure {
    return new Failure(code, message, { hint, details });
  }

  toData(): FailureData {
    return { code: this.code, message: this.message, hint: this.hint, details: this.details };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A mistake in what the user typed or named. */
export function usage(message: string, hint: string, details?: string[]): Failure {
  return new Failure("usage", message, { hint, details });
}
