export function followMap() {}
