// The module that `manual/plugin.ts` generates.

declare module "virtual:tutorial" {
  const steps: import("./item").TutorialStep[];
  export default steps;
}
