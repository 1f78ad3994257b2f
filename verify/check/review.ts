/** What a catalog shows by itself, with no request to its server. */
import { appUriOf } from "../../client/apps.ts";
import type { Listings } from "../../client/catalog.ts";
import type { Finding } from "../finding.ts";
import { toolAppFindings } from "./app-rules.ts";
import { catalogFindings, tokensOf, toolFindings } from "./design-rules.ts";
import { tidied } from "./tidy.ts";

export interface ToolReview {
  name: string;
  tokens: number;
  findings: Finding[];
}

export interface Review {
  tokens: number;
  /** One for each tool, in the catalog's order. */
  tools: ToolReview[];
  /** Those about the catalog as a whole, and about what is no tool. */
  findings: Finding[];
}

/** The findings of the design rules, the gravest first, and what each tool costs a model. */
export async function reviewCatalog(
  catalog: Partial<Listings> & { instructions?: string | null },
): Promise<Review> {
  const { tools = [] } = catalog;
  const findings = await toolFindings(tools);
  const hasApps = tools.some(appUriOf);
  return {
    tokens: tokensOf(tools),
    tools: tools.map((tool, index) => ({
      name: tool.name,
      tokens: tokensOf([tool]),
      findings: tidied([...findings[index]!, ...toolAppFindings(tool, hasApps)]),
    })),
    findings: tidied([...catalogFindings(catalog, catalog.instructions)]),
  };
}
