import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AppSource } from "../../../server/apps.ts";
import { FailureView } from "../../base/failure-view.tsx";
import { useAsync } from "../../base/use-async.ts";

/** An app, and the code that hosts it, are loaded when they first come into view. */
export function LazyApp({ source, uri }: { source: AppSource; uri: string }): VNode {
  const place = useRef<HTMLDivElement>(null);
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setSeen(true),
    );
    observer.observe(place.current!);
    return () => observer.disconnect();
  }, []);
  const { value, failure } = useAsync(
    async () => isSeen ? await import("./app-view.tsx") : undefined,
    [isSeen],
  );
  return (
    <div ref={place} class="app-place">
      {value
        ? <value.AppView key={source.id} source={source} uri={uri} />
        : failure
        ? <FailureView failure={failure} />
        : <p class="box soft">Loading the app…</p>}
    </div>
  );
}
