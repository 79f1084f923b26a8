package io.tickwell.it.faults;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A node's own ext4 file system, on a loop device over a sparse file. On a machine with no loop
 * devices it is a plain directory, which a power cut leaves as it is.
 */
final class Disk {
  static final boolean HAS_LOOP_DEVICES = hasLoopDevices();

  private static final String CANARY = "unsynced";

  /** EXT4_IOC_SHUTDOWN with NOLOGFLUSH: write neither data nor journal from now on. */
  private static final String SHUT_DOWN =
      "open(my $d, '<', $ARGV[0]) or die $!; ioctl($d, 0x8004587d, my $how = pack('L', 2)) or die $!";

  private final Path image;
  private final Path mountPoint;

  Disk(Path image, Path mountPoint) throws IOException {
    this.image = image;
    this.mountPoint = Files.createDirectories(mountPoint);
    if (HAS_LOOP_DEVICES) {
      Command.of("mkfs.ext4", "-q", "-E", "lazy_journal_init=1", image.toString(), "4G").output();
      mount();
    }
  }

  Path data() {
    return mountPoint.resolve("data");
  }

  /**
   * Loses all that is only in the kernel's memory. The node must be dead.
   *
   * @return whether a write that was left unsynced on purpose is gone
   */
  boolean losePower() throws IOException {
    if (!HAS_LOOP_DEVICES) {
      return false;
    }
    checkState(
        Files.getFileStore(mountPoint).name().startsWith("/dev/loop"), "%s is not mounted", image);
    Path canary = Files.writeString(mountPoint.resolve(CANARY), CANARY);
    Command.of("perl", "-e", SHUT_DOWN, mountPoint.toString()).output();
    unmount();
    mount();
    return !Files.deleteIfExists(canary);
  }

  void empty() throws IOException {
    MoreFiles.deleteRecursively(data(), RecursiveDeleteOption.ALLOW_INSECURE);
  }

  /** Keeps the image if there is something to look into. */
  void remove(boolean keepImage) throws IOException {
    if (HAS_LOOP_DEVICES) {
      unmount();
    }
    if (!keepImage) {
      Files.deleteIfExists(image);
    }
  }

  private static boolean hasLoopDevices() {
    Finished free = Command.of("losetup", "--find").run();
    return free.status() == 0 && Files.isWritable(Path.of(free.out().strip()));
  }

  /** The options stop ext4 from making up for a sync that the node left out. */
  private void mount() {
    Command.of(
            "mount",
            "-o",
            "loop,commit=600,noauto_da_alloc,noinit_itable",
            image.toString(),
            mountPoint.toString())
        .output();
  }

  private void unmount() {
    Command.of("umount", mountPoint.toString()).output();
  }
}
