export const CATALOGUE = { bread: "3.10", butter: "2.40", coffee: "11.50", saffron: null, tea: "4.20" };

export function priceOf(item) {
  return `${item} costs $${CATALOGUE[item].trim()}`;
}
