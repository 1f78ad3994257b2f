import { render } from "preact";
import { ThemeButton } from "../base/theme.tsx";

render(<ThemeButton />, document.body);
