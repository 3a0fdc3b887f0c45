/* Preloaded into a process, this sends its GPIO and I2C system calls to simulated_pi.py.
 *
 * A device is a Unix socket under $SIMULATED_PI. Each ioctl crosses it as one packet, together with a fresh socket for
 * the reply, which leaves the device itself free to carry a line's edges, as it does in Linux.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/gpio.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define STARTS(text, prefix) (strncmp(text, prefix, sizeof prefix - 1) == 0)

static int is_device(const char *path) { return STARTS(path, "/dev/gpiochip") || STARTS(path, "/dev/i2c-"); }

static const char *redirect(const char *path, char buffer[PATH_MAX]) {
    int is_of_pi = STARTS(path, "/proc/device-tree/") || strcmp(path, "/proc/meminfo") == 0 || strcmp(path, "/dev") == 0;
    if (!is_device(path) && !is_of_pi) return path;
    snprintf(buffer, PATH_MAX, "%s%s", getenv("SIMULATED_PI"), path);
    return buffer;
}

static int connect_device(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s%s", getenv("SIMULATED_PI"), path);
    int device = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (connect(device, (struct sockaddr *)&address, sizeof address) == 0) return device;
    close(device);
    return -1;
}

int open(const char *path, int flags, ...) {
    if (is_device(path)) return connect_device(path);
    va_list rest;
    va_start(rest, flags);
    mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    char buffer[PATH_MAX];
    return REAL(open)(redirect(path, buffer), flags, mode);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

int stat64(const char *path, struct stat64 *status) {
    char buffer[PATH_MAX];
    return REAL(stat64)(redirect(path, buffer), status);
}

DIR *opendir(const char *path) {
    char buffer[PATH_MAX];
    return REAL(opendir)(redirect(path, buffer));
}

/* Sends the request and its argument, which the reply overwrites. A descriptor in the reply goes to `opened`. */
static int forward(int device, uint32_t request, void *argument, size_t size, int *opened) {
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) < 0) return -1;
    uint32_t word = request; /* errno, on the way back */
    struct iovec parts[] = {{&word, sizeof word}, {argument, size}};
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(int))];
    } control = {.header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &pair[1], sizeof(int));
    struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2, .msg_control = &control, .msg_controllen = sizeof control};

    ssize_t length = sendmsg(device, &packet, MSG_NOSIGNAL);
    close(pair[1]);
    if (length > 0) {
        do length = recvmsg(pair[0], &packet, MSG_CMSG_CLOEXEC);
        while (length < 0 && errno == EINTR);
    }
    close(pair[0]);
    if (length <= 0) word = ENODEV;
    if (word) return errno = word, -1;
    if (opened) memcpy(opened, CMSG_DATA(&control.header), sizeof(int));
    return 0;
}

/* Both kinds of I2C write cross as what the bus would carry: an address, then bytes. */
static int write_i2c(int device, uint8_t address, const uint8_t *bytes, size_t count) {
    uint8_t wire[1 + count];
    wire[0] = address;
    memcpy(wire + 1, bytes, count);
    return forward(device, I2C_RDWR, wire, sizeof wire, NULL);
}

int ioctl(int device, unsigned long request, void *argument) {
    static uint8_t addresses[1024]; /* what I2C_SLAVE chose, by descriptor */
    switch (request) {
    case GPIO_V2_GET_LINE_IOCTL:
        return forward(device, request, argument, _IOC_SIZE(request), &((struct gpio_v2_line_request *)argument)->fd);
    case GPIO_GET_CHIPINFO_IOCTL:
    case GPIO_V2_GET_LINEINFO_IOCTL:
    case GPIO_V2_LINE_GET_VALUES_IOCTL:
    case GPIO_V2_LINE_SET_VALUES_IOCTL:
        return forward(device, request, argument, _IOC_SIZE(request), NULL);
    case I2C_FUNCS:
        *(unsigned long *)argument = I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL;
        return 0;
    case I2C_SLAVE:
        addresses[device % sizeof addresses] = (uintptr_t)argument;
        return 0;
    case I2C_SMBUS: {
        struct i2c_smbus_ioctl_data *call = argument;
        if (call->read_write != I2C_SMBUS_WRITE || call->size != I2C_SMBUS_I2C_BLOCK_DATA) return errno = EINVAL, -1;
        uint8_t bytes[1 + I2C_SMBUS_BLOCK_MAX] = {call->command};
        memcpy(bytes + 1, call->data->block + 1, I2C_SMBUS_BLOCK_MAX);
        return write_i2c(device, addresses[device % sizeof addresses], bytes, 1 + call->data->block[0]);
    }
    case I2C_RDWR: {
        struct i2c_rdwr_ioctl_data *call = argument;
        if (call->nmsgs != 1 || call->msgs->flags & I2C_M_RD) return errno = EINVAL, -1;
        return write_i2c(device, call->msgs->addr, call->msgs->buf, call->msgs->len);
    }
    default:
        return REAL(ioctl)(device, request, argument);
    }
}
