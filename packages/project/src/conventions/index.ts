import { angular } from "./angular.js";
import { astro } from "./astro.js";
import { cloudflarePages } from "./cloudflare-pages.js";
import type { Convention } from "./convention.js";
import { convex } from "./convex.js";
import { createReactApp } from "./create-react-app.js";
import { docusaurus } from "./docusaurus.js";
import { electronVite } from "./electron-vite.js";
import { expoRouter } from "./expo-router.js";
import { gatsby } from "./gatsby.js";
import { mastra } from "./mastra.js";
import { migrations } from "./migrations.js";
import { nest } from "./nest.js";
import { netlify } from "./netlify.js";
import { next } from "./next.js";
import { nitro } from "./nitro.js";
import { nodeConfig } from "./node-config.js";
import { nuxt } from "./nuxt.js";
import { oclif } from "./oclif.js";
import { pastel } from "./pastel.js";
import { qwik } from "./qwik.js";
import { reactNative } from "./react-native.js";
import { reactRouter } from "./react-router.js";
import { sapphire } from "./sapphire.js";
import { serverless } from "./serverless.js";
import { solidStart } from "./solid-start.js";
import { sst } from "./sst.js";
import { supabase } from "./supabase.js";
import { sveltekit } from "./sveltekit.js";
import { tanstackRouter } from "./tanstack-router.js";
import { trigger } from "./trigger.js";
import { vercel } from "./vercel.js";
import { vike } from "./vike.js";
import { vueCli } from "./vue-cli.js";
import { wxt } from "./wxt.js";

export const CONVENTIONS: readonly Convention[] = [
  angular,
  astro,
  cloudflarePages,
  convex,
  createReactApp,
  docusaurus,
  electronVite,
  expoRouter,
  gatsby,
  mastra,
  migrations,
  nest,
  netlify,
  next,
  nitro,
  nodeConfig,
  nuxt,
  oclif,
  pastel,
  qwik,
  reactNative,
  reactRouter,
  sapphire,
  serverless,
  solidStart,
  sst,
  supabase,
  sveltekit,
  tanstackRouter,
  trigger,
  vercel,
  vike,
  vueCli,
  wxt,
];
