/** The picture on a canvas. */

export interface Display {
  /** `picture` has the screen's own size. This is called for every frame. */
  draw(picture: HTMLCanvasElement, hasChanged: boolean): void;
}

function paint(canvas: HTMLCanvasElement, picture: HTMLCanvasElement, scale: number): void {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) return;
  const [width, height] = [picture.width * scale, picture.height * scale];
  context.imageSmoothingEnabled = false;
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.drawImage(
    picture,
    (canvas.width - width) >> 1,
    (canvas.height - height) >> 1,
    width,
    height,
  );
}

/**
 * For a canvas that CSS fits to any size. It is drawn at the next whole multiple and shrunk from
 * there, which keeps pixels both sharp and even.
 */
export function fitted(canvas: HTMLCanvasElement): Display {
  return {
    draw(picture, hasChanged) {
      const fit = Math.min(
        canvas.clientWidth / picture.width,
        canvas.clientHeight / picture.height,
      );
      const scale = Math.min(Math.max(Math.ceil(fit * devicePixelRatio - 0.01), 1), 6);
      const [width, height] = [picture.width * scale, picture.height * scale];
      const isResized = canvas.width !== width || canvas.height !== height;
      if (isResized) [canvas.width, canvas.height] = [width, height];
      if (isResized || hasChanged) paint(canvas, picture, scale);
    },
  };
}

/** For a canvas whose size is the page's business. */
export function centred(canvas: HTMLCanvasElement): Display {
  let size = "";
  return {
    draw(picture, hasChanged) {
      const fit = Math.min(canvas.width / picture.width, canvas.height / picture.height);
      const before = size;
      size = `${canvas.width} ${canvas.height}`;
      if (hasChanged || size !== before) paint(canvas, picture, Math.floor(fit) || fit);
    },
  };
}
