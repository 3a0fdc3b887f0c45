"""A z-buffer that draws meshes straight into the straightened picture of a board.

Straightening a photograph projects everything onto the board's plane, through the lens. So this projects onto that
plane in the first place, and no camera's picture is made. A path tracer is some fifty times slower, and the network
gains more from fifty times as many tables than from truer light.
"""

import numpy as np
from numba import njit

from training.board.meshes import Array


@njit(cache=True, fastmath=True)
def rasterise(pixels: Array, heights: Array, faces: Array, side: int) -> tuple[Array, Array]:
    """For each pixel, the highest face above the plane, or -1, and its height there."""
    nearest, top = np.full((side, side), -1, np.int32), np.zeros((side, side), np.float32)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, bx, by, cx, cy = pixels[a, 0], pixels[a, 1], pixels[b, 0], pixels[b, 1], pixels[c, 0], pixels[c, 1]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if abs(area) < 1e-6:
            continue
        for y in range(max(int(np.ceil(min(ay, by, cy))), 0), min(int(np.floor(max(ay, by, cy))) + 1, side)):
            for x in range(max(int(np.ceil(min(ax, bx, cx))), 0), min(int(np.floor(max(ax, bx, cx))) + 1, side)):
                u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                if u >= 0 and v >= 0 and u + v <= 1:
                    height = heights[a] + u * (heights[b] - heights[a]) + v * (heights[c] - heights[a])
                    if height > top[y, x]:
                        nearest[y, x], top[y, x] = face, height
    return nearest, top


@njit(cache=True, fastmath=True)
def find_normals(points: Array, faces: Array) -> Array:
    """For each point, the mean direction of the faces round it."""
    normals = np.zeros_like(points)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            part = (points[b, i] - points[a, i]) * (points[c, j] - points[a, j])
            part -= (points[b, j] - points[a, j]) * (points[c, i] - points[a, i])
            normals[a, axis] += part
            normals[b, axis] += part
            normals[c, axis] += part
    return normals / (np.sqrt((normals**2).sum(axis=1)) + 1e-9).reshape(-1, 1)


@njit(cache=True, fastmath=True)
def interpolate(pixels: Array, faces: Array, nearest: Array, values: Array) -> Array:
    """The points' values at each pixel that shows a face, in reading order, with a row for each kind of value."""
    found, n = np.empty((values.shape[1], (nearest >= 0).sum()), np.float32), 0
    for y in range(len(nearest)):
        for x in range(len(nearest)):
            face = nearest[y, x]
            if face < 0:
                continue
            a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
            ax, ay, bx, by, cx, cy = pixels[a, 0], pixels[a, 1], pixels[b, 0], pixels[b, 1], pixels[c, 0], pixels[c, 1]
            area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
            u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
            v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
            for kind in range(values.shape[1]):
                found[kind, n] = (1 - u - v) * values[a, kind] + u * values[b, kind] + v * values[c, kind]
            n += 1
    return found
