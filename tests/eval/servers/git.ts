/** In the style of a git server: one prefix, names that are nouns, and no annotations. */
import type { Toolkit } from "../../../server/definition.ts";
import { text } from "./text.ts";

export default ({ tool, z }: Toolkit) => {
  const git = (name: string, description: string, input = {}) =>
    tool({
      name: `git_${name}`,
      description,
      input: z.object({ repo_path: z.string().default("."), ...input }),
      run: () => text(`Output of git ${name}`),
    });
  return {
    name: "git",
    tools: [
      git("status", "Shows the working tree status"),
      git("diff_unstaged", "Shows changes in the working directory that are not yet staged"),
      git("diff_staged", "Shows changes that are staged for commit"),
      git("diff", "Shows differences between branches or commits", { target: z.string() }),
      git("commit", "Records changes to the repository", { message: z.string() }),
      git("add", "Adds file contents to the staging area", { files: z.array(z.string()) }),
      git("reset", "Unstages all staged changes"),
      git("log", "Shows the commit logs", { max_count: z.int().default(10) }),
      git("create_branch", "Creates a new branch from an optional base branch", {
        branch_name: z.string(),
        base_branch: z.string().optional(),
      }),
      git("checkout", "Switches branches", { branch_name: z.string() }),
      git("show", "Shows the contents of a commit", { revision: z.string() }),
    ],
  };
};
