package dev.berth.feature.claims;

import java.util.List;

/** The JDK's methods that show a claim. Each reports as it returns normally, unless it {@link #reportsFirst}. */
enum JdkHook {
    LOAD_LIBRARY("java/lang/Runtime.load0(", "java/lang/Runtime.loadLibrary0("),
    OPEN_STREAM("java/io/FileOutputStream.open("),
    OPEN_RANDOM_ACCESS("java/io/RandomAccessFile.open("),
    OPEN_CHANNEL(
            "sun/nio/fs/UnixFileSystemProvider.newByteChannel(",
            "sun/nio/fs/UnixFileSystemProvider.newFileChannel(",
            "sun/nio/fs/UnixFileSystemProvider.newAsynchronousFileChannel("),
    COPY_OR_MOVE("sun/nio/fs/UnixFileSystemProvider.copy(", "sun/nio/fs/UnixFileSystemProvider.move("),
    RENAME("java/io/File.renameTo("),
    DELETE("java/io/File.delete(", "sun/nio/fs/UnixFileSystemProvider.implDelete("),
    CREATE_FILE("java/io/File.mkdir(", "java/io/File.createNewFile("),
    CREATE_FOLDER("sun/nio/fs/UnixFileSystemProvider.createDirectory("),
    ENSURE_FOLDER("java/io/File.mkdirs("),
    EXISTS_ALREADY("java/nio/file/FileAlreadyExistsException.<init>(Ljava/lang/String;"),
    CREATE_TEMPORARY(
            "java/io/File.createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;",
            "java/nio/file/TempFileHelper.create("),
    LOCK("sun/nio/ch/FileChannelImpl.lock(", "sun/nio/ch/FileChannelImpl.tryLock("),
    LISTEN(
            "java/net/ServerSocket.bind(Ljava/net/SocketAddress;I",
            "sun/nio/ch/ServerSocketChannelImpl.bind(",
            "sun/nio/ch/AsynchronousServerSocketChannelImpl.bind("),
    BIND_DATAGRAM("sun/nio/ch/DatagramChannelImpl.bind("),
    START_PROCESS("java/lang/ProcessBuilder.start()"),
    SCHEDULE_ONCE("java/util/concurrent/ScheduledThreadPoolExecutor.schedule("),
    DELAY("java/util/concurrent/CompletableFuture$DelayedExecutor.execute("),
    SCHEDULE_REPEATING(
            "java/util/concurrent/ScheduledThreadPoolExecutor.scheduleAtFixedRate(",
            "java/util/concurrent/ScheduledThreadPoolExecutor.scheduleWithFixedDelay("),
    SCHEDULE_ON_TIMER("java/util/Timer.sched("),
    SET_PROPERTY("java/util/Properties.put("),
    SET_DEFAULT("java/util/TimeZone.setDefault(", "java/util/Locale.setDefault(Ljava/util/Locale;"),
    ADD_PROVIDER("java/security/Security.insertProviderAt("),
    REGISTER_MBEAN("com/sun/jmx/interceptor/DefaultMBeanServerInterceptor.registerMBean("),
    REGISTER_DRIVER("java/sql/DriverManager.registerDriver(Ljava/sql/Driver;Ljava/sql/DriverAction;"),

    DEREGISTER_DRIVER("java/sql/DriverManager.deregisterDriver("),
    EXIT("java/lang/Runtime.exit("),
    HALT("java/lang/Runtime.halt("),

    NEW_VIRTUAL_THREAD(21, "java/lang/ThreadBuilders.newVirtualThread("),
    SCHEDULE_ON_FORK_JOIN(
            25,
            "java/util/concurrent/ForkJoinPool.scheduleAtFixedRate(",
            "java/util/concurrent/ForkJoinPool.scheduleWithFixedDelay("),

    // Libraries catch these exceptions and drop them, so their constructors are the surest sign of a clash.
    LOCK_DENIED("java/nio/channels/OverlappingFileLockException.<init>("),
    PORT_DENIED("java/net/BindException.<init>(Ljava/lang/String;"),
    MBEAN_DENIED("javax/management/InstanceAlreadyExistsException.<init>("),
    LIBRARY_DENIED("java/lang/UnsatisfiedLinkError.<init>(Ljava/lang/String;");

    /** Each is a class, a dot, a name and the beginning of a descriptor. */
    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> methods;

    JdkHook(String... methods) {
        this(17, methods);
    }

    JdkHook(int sinceJava, String... methods) {
        this.methods = Runtime.version().feature() < sinceJava ? List.of() : List.of(methods);
    }

    /** Whether it reports as it begins, and goes on with the listener's answer in place of its first argument. */
    boolean reportsFirst() {
        return this == DEREGISTER_DRIVER || endsJvm();
    }

    boolean endsJvm() {
        return this == EXIT || this == HALT;
    }
}
