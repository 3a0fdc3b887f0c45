"""What Chromium takes for its camera: a video of one frame, which it reads again and again and a test may overwrite."""

import cv2


class FakeCamera:
    def __init__(self, path, frame):
        height, width, _ = frame.shape
        self._path, self._header = path, f"YUV4MPEG2 W{width} H{height} F20:1 Ip A1:1 C420jpeg\nFRAME\n".encode()
        self.flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={path}"]
        """For Chromium's command line."""
        path.write_bytes(self._header)
        self.show(frame)

    def show(self, frame):
        pixels = cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420)
        with self._path.open("r+b", buffering=0) as file:
            file.seek(len(self._header))
            file.write(pixels)
