declare module '*.wgsl' {
  const module: import('./module.js').WgslModule;
  export default module;
}
