const RENDER_ATTACHMENT_AND_COPY_SRC = 0x11;
const MAP_READ_AND_COPY_DST = 0x9;

/** As much of a canvas as `draw` needs, over a texture, so that the render pass can be tested and timed in Node. */
export class TextureCanvas {
  #configuration;
  #texture;

  constructor(width, height) {
    Object.assign(this, { width, height });
  }

  getContext(kind) {
    return kind === 'webgpu' ? this : null;
  }

  configure(configuration) {
    this.#configuration = configuration;
  }

  getConfiguration() {
    return this.#configuration;
  }

  getCurrentTexture() {
    const { device, format } = this.#configuration;
    const { width, height } = this;
    if (this.#texture?.width !== width || this.#texture.height !== height) {
      this.#texture?.destroy();
      this.#texture = device.createTexture({ size: [width, height], format, usage: RENDER_ATTACHMENT_AND_COPY_SRC });
    }
    return this.#texture;
  }

  /** What it shows, with premultiplied colour. */
  async read() {
    const { device } = this.#configuration;
    const { width, height } = this;
    const bytesPerRow = 256 * Math.ceil(width / 64);
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage: MAP_READ_AND_COPY_DST });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture: this.#texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(1);
    const padded = new Uint8Array(buffer.getMappedRange());
    const data = new Uint8ClampedArray(4 * width * height);
    for (let y = 0; y < height; y++) data.set(padded.subarray(y * bytesPerRow).subarray(0, 4 * width), 4 * width * y);
    buffer.destroy();
    return { width, height, data };
  }
}
