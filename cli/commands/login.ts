import { Command, type OptionValues } from "@commander-js/extra-typings";
import { httpSender } from "../../client/http-sender.ts";
import { escapeControls } from "../../report/text.ts";
import { oauthOf, showSignInPage, startSession } from "../authorization.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { printJson, stdout } from "../output.ts";
import { connectOptions, open, withTargetFlags } from "../target-flags.ts";
import { resolveTarget } from "../targets.ts";
import { startTracing } from "../trace-flags.ts";

const login: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command<[], OptionValues>("login").description("Sign in to a server with OAuth."),
  )
    .addHelpText(
      "after",
      examples(
        "login --url https://example.com/mcp",
        "login --server tracker --scope 'issues:read issues:write'",
        "login --url https://example.com/mcp --client-id ci --client-credentials",
      ),
    )
    .action(async (flags) => {
      const { trace } = invocation;
      const { target, options } = oauthOf(await resolveTarget(invocation, flags));
      const session = startSession({ ...options, fresh: true, visit: showSignInPage }, invocation);
      await startTracing(invocation, flags);
      const connection = await open(
        { ...target, authorize: session.authorize },
        invocation,
        connectOptions(target, invocation, flags),
      );
      // Some servers greet anyone and ask at the first listing, or only at a call.
      if (!session.grant) await connection.listTools();
      if (!session.grant) {
        await session.signInUnprompted(
          httpSender({ ...target, authorize: undefined }, trace, (wait) => wait),
        );
      }

      const { grant } = session;
      const server = trace.secrets.redactText(target.url);
      if (flags.json) {
        const { issuer = null, resource = null, scope = null } = grant ?? {};
        printJson(
          trace.secrets.redactValue({ server, loggedIn: Boolean(grant), issuer, resource, scope }),
        );
      } else if (grant) {
        stdout.line(
          escapeControls(`Logged in to ${server}${grant.scope ? ` for "${grant.scope}"` : ""}.`),
        );
      } else {stdout.line(
          escapeControls(`${server} asks for no authorization, and offers no OAuth.`),
        );}
    });

export default login;
