import type { Convention } from "./convention.js";

export const tanstackRouter: Convention = {
  name: "TanStack Router",
  docs: "https://tanstack.com/router/latest/docs/framework/react/routing/file-based-routing",
  dependencies: ["@tanstack/react-router", "@tanstack/react-start", "@tanstack/solid-router"],
  generates: "routeTree.gen",
  files: ["{src,app}/routes/**", "{src,app}/{router,client,server,start}", "!**/-*", "!**/-*/**"],
};
