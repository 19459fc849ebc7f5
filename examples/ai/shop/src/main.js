import { priceOf } from "./prices.js";

console.log(priceOf(process.argv[2]));
