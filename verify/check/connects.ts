import { Session, type SessionOptions } from "../../client/session.ts";
import { Failure } from "../../failure.ts";
import type { Target } from "../../transport/target.ts";

/** Gives the failure to connect in place of throwing it. */
export async function opened<T>(opening: Promise<T>): Promise<T | Failure> {
  try {
    return await opening;
  } catch (error) {
    if (error instanceof Failure && error.code !== "interrupted") return error;
    throw error;
  }
}

export async function connects(target: Target, options: SessionOptions): Promise<boolean> {
  const session = await opened(Session.open(target, options));
  if (session instanceof Failure) return false;
  await session.close();
  return true;
}
