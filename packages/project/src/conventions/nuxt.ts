import type { Convention } from "./convention.js";

export const nuxt: Convention = {
  name: "Nuxt",
  docs: "https://nuxt.com/docs/guide/directory-structure",
  dependencies: ["nuxt"],
  config: "nuxt.config",
  files: [
    "{,app/,src/}{app,error,app.config,router.options}",
    "{,app/,src/}{pages,layouts,middleware,plugins,composables,utils,components,store,stores,modules}/**",
    "{server,shared}/**",
  ],
};
