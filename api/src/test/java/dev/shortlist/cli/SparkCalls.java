package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.Handle;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;

/** Finds the methods that a jar calls and a version of Spark lacks. A job takes only some paths through the code, and a missing method shows only when it is called. */
final class SparkCalls {
    private static final Pattern CLUSTERS = Pattern.compile(
            "(org/apache/(spark|parquet|hadoop|commons)|scala|com/univocity|org/roaringbitmap|net/jpountz)/.*");

    private SparkCalls() {}

    /** @param classes a pattern for the paths of the jar's classes whose calls are checked */
    static List<Call> missing(Path jar, String classes, String version) throws IOException {
        URL[] jars;
        try (Stream<Path> all = Files.list(Daemons.tool("spark-" + version).resolve("jars"))) {
            jars = Stream.concat(all, Stream.of(jar))
                    .map(each -> assertDoesNotThrow(() -> each.toUri().toURL()))
                    .toArray(URL[]::new);
        }
        try (URLClassLoader spark = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            Set<Call> calls = calls(jar, classes);
            assertThat(calls).hasSizeGreaterThan(50);
            return calls.stream().filter(call -> !call.isIn(spark)).toList();
        }
    }

    record Call(String owner, String name, String descriptor) {
        boolean isIn(ClassLoader loader) {
            try {
                Class<?> type = Class.forName(owner.replace('/', '.'), false, loader);
                if (name.equals("<init>")) {
                    return Stream.of(type.getDeclaredConstructors())
                            .map(Type::getConstructorDescriptor)
                            .anyMatch(descriptor::equals);
                }
                return Stream.concat(Stream.of(type.getMethods()), Stream.of(type.getDeclaredMethods()))
                        .anyMatch(method -> method.getName().equals(name)
                                && Type.getMethodDescriptor(method).equals(descriptor));
            } catch (ClassNotFoundException e) {
                return false;
            }
        }
    }

    private static Set<Call> calls(Path file, String classes) throws IOException {
        Set<Call> calls = new HashSet<>();
        MethodVisitor collector = new MethodVisitor(Opcodes.ASM9) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
                if (CLUSTERS.matcher(owner).matches()) {
                    calls.add(new Call(owner, name, descriptor));
                }
            }

            @Override
            public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
                for (Object argument : arguments) {
                    if (argument instanceof Handle method) {
                        visitMethodInsn(0, method.getOwner(), method.getName(), method.getDesc(), false);
                    }
                }
            }
        };
        try (JarFile jar = new JarFile(file.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().matches(classes + "[.]class")) {
                    new ClassReader(jar.getInputStream(entry))
                            .accept(
                                    new ClassVisitor(Opcodes.ASM9) {
                                        @Override
                                        public MethodVisitor visitMethod(
                                                int access,
                                                String name,
                                                String descriptor,
                                                String signature,
                                                String[] exceptions) {
                                            return collector;
                                        }
                                    },
                                    0);
                }
            }
        }
        return calls;
    }
}
