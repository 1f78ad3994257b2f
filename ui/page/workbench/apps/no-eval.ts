/** The page's policy forbids eval, which zod would try. Import this before the bridge. */
import { config } from "zod";

config({ jitless: true });
