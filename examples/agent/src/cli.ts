#!/usr/bin/env node
import { chat } from "./chat.js";

if (process.argv[2] === "chat") {
  await chat();
} else {
  console.error("Usage: shop-agent chat");
  process.exitCode = 2;
}
