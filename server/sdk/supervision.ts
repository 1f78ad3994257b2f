import {
  isInputRequiredResult,
  ProtocolError,
  type RegisteredTool,
} from "@modelcontextprotocol/server";
import type { CallStatus, Host } from "../host.ts";
import { decodeId } from "../large-ids.ts";
import { ToolError } from "../tool-error.ts";
import { errorResult } from "../tools/hosted-tool.ts";

/** A tool that a `setup` registers is timed, logged and keeps its errors to itself, like any other. */
export function supervise(host: Host, name: string, tool: RegisteredTool): void {
  const { executor } = tool;
  tool.executor = async (args, context) => {
    const began = performance.now();
    const late = Promise.withResolvers<"late">();
    const deadline = host.deadlines.start(() => late.resolve("late"));
    let outcome: CallStatus = "timeout";
    try {
      const result = await Promise.race([executor(args, context), late.promise]);
      if (result === "late") return errorResult(host.timeIsUp(name));
      outcome = isInputRequiredResult(result) ? "asked" : result.isError ? "error" : "ok";
      return result;
    } catch (error) {
      outcome = error instanceof ToolError || error instanceof ProtocolError ? "error" : "failed";
      if (error instanceof ProtocolError) throw error;
      return errorResult(host.explain(error, name));
    } finally {
      deadline.stop();
      host.log.call(decodeId(context.mcpReq.id), name, outcome, performance.now() - began);
    }
  };
}
