/* USB webcams below the real OpenCV: preloaded, this answers the kernel's side of Video4Linux.
 *
 * /dev/video* and /sys/class/video4linux are looked for under $V4L2_ROOT, so no real camera is touched. A device there
 * is a plain file that holds one JPEG, which mmap hands to OpenCV as the driver's buffer. Deleting the file unplugs it.
 * Each control that is set is appended to $V4L2_ROOT/controls.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define BEGINS(text, start) (strncmp(text, start, strlen(start)) == 0)

static const char *rooted(const char *path) {
    static __thread char moved[PATH_MAX];
    if (strcmp(path, "/dev") && !BEGINS(path, "/dev/video") && !BEGINS(path, "/sys/class/video4linux")) return path;
    snprintf(moved, sizeof moved, "%s%s", getenv("V4L2_ROOT"), path);
    return moved;
}

#define LAST_ARGUMENT(type, after) ({ va_list rest; va_start(rest, after); type it = va_arg(rest, type); va_end(rest); it; })

int open(const char *path, int flags, ...) { return REAL(open)(rooted(path), flags, LAST_ARGUMENT(int, flags)); }
int open64(const char *path, int flags, ...) { return REAL(open64)(rooted(path), flags, LAST_ARGUMENT(int, flags)); }
int stat64(const char *path, struct stat64 *out) { return REAL(stat64)(rooted(path), out); }
DIR *opendir(const char *path) { return REAL(opendir)(rooted(path)); }

static int fail(int error) {
    errno = error;
    return -1;
}

static int is_known(unsigned control) { return control == V4L2_CID_FOCUS_AUTO || control == V4L2_CID_AUTO_WHITE_BALANCE; }

static int set_control(const struct v4l2_control *control) {
    char path[PATH_MAX];
    if (!is_known(control->id)) return fail(EINVAL);
    snprintf(path, sizeof path, "%s/controls", getenv("V4L2_ROOT"));
    FILE *log = fopen(path, "a");
    fprintf(log, "%s=%d\n", control->id == V4L2_CID_FOCUS_AUTO ? "autofocus" : "auto_wb", control->value);
    return fclose(log);
}

int ioctl(int fd, unsigned long request, ...) {
    void *argument = LAST_ARGUMENT(void *, request);
    struct stat64 device;
    if (_IOC_TYPE(request) != 'V') return REAL(ioctl)(fd, request, argument);
    if (fstat64(fd, &device) || device.st_nlink == 0) return fail(ENODEV);

    switch ((unsigned)request) {
    case VIDIOC_QUERYCAP: {
        struct v4l2_capability *capability = argument;
        capability->capabilities = capability->device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return 0;
    }
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT: /* like a real driver, it answers with the nearest format that it has */
        ((struct v4l2_format *)argument)->fmt.pix =
            (struct v4l2_pix_format){1280, 960, V4L2_PIX_FMT_MJPEG, .sizeimage = device.st_size};
        return 0;
    case VIDIOC_DQBUF:
        usleep(10000);
        /* fall through */
    case VIDIOC_QUERYBUF: {
        struct v4l2_buffer *buffer = argument;
        buffer->length = buffer->bytesused = device.st_size;
        buffer->m.offset = 0;
        buffer->flags = V4L2_BUF_FLAG_MAPPED;
        return 0;
    }
    case VIDIOC_QUERYCTRL: {
        struct v4l2_queryctrl *control = argument;
        control->maximum = 1;
        return is_known(control->id) ? 0 : fail(EINVAL);
    }
    case VIDIOC_S_CTRL:
        return set_control(argument);
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM:
    case VIDIOC_REQBUFS:
    case VIDIOC_QBUF:
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
        return 0;
    default:
        return fail(ENOTTY);
    }
}
