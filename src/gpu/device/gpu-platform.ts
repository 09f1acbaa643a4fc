/** What the GPU backend needs from its platform. */
export interface GpuPlatform {
  /** The machine's memory in bytes, where that is known. An integrated GPU shares it. */
  readonly memoryBytes?: number;
  /** Awaits one of a device's promises, in the way that suits how the platform learns of finished work. */
  waitForDevice<T>(pending: Promise<T>, device: GPUDevice): Promise<T>;
  /** Resolves after the event loop has had a turn. */
  yieldToEventLoop(): Promise<void>;
}
