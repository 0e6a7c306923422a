package dev.bobbin.itests.manual;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Finds the strings that compiled code passes to a method. It follows constants through concatenation, variables,
 * parameters, lambdas, fields and results. Any part that comes from elsewhere, such as a queue's path, is {@link #UNKNOWN}.
 */
final class StringFlow {
    static final String UNKNOWN = "*";

    private static final String CONCATENATION = "makeConcatWithConstants";

    /** One instruction in its method. */
    private record Site(String owner, MethodNode method, AbstractInsnNode instruction) {}

    /** A call whose result is being followed, and the calls around it. */
    private record Call(Site site, @Nullable Call outer) {}

    private final Set<String> constants = new HashSet<>();
    private final List<Site> invocations = new ArrayList<>();
    private final Map<String, List<Site>> callers = new HashMap<>();
    private final Map<String, List<Site>> returns = new HashMap<>();
    private final Map<String, List<Site>> stores = new HashMap<>();
    private final Map<MethodNode, Frame<SourceValue>[]> frames = new HashMap<>();
    private final Set<AbstractInsnNode> following = new HashSet<>();

    StringFlow(Collection<byte[]> classFiles) {
        for (byte[] classFile : classFiles) {
            ClassNode type = new ClassNode();
            new ClassReader(classFile).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            type.methods.forEach(
                    method -> method.instructions.forEach(each -> index(new Site(type.name, method, each))));
        }
    }

    /** Every string that may be the first argument of such a call. */
    Set<String> firstArguments(Predicate<MethodInsnNode> isWanted) {
        Set<String> found = new HashSet<>();
        for (Site site : invocations) {
            if (site.instruction() instanceof MethodInsnNode call && isWanted.test(call)) {
                found.addAll(operand(site, Type.getArgumentCount(call.desc) - 1, null));
            }
        }
        return found;
    }

    /** Every string that the code uses as it stands, or as a fixed part of a concatenation. */
    Set<String> constants() {
        return constants;
    }

    private void index(Site site) {
        AbstractInsnNode instruction = site.instruction();
        if (instruction instanceof LdcInsnNode constant && constant.cst instanceof String text) {
            constants.add(text);
        } else if (instruction instanceof InvokeDynamicInsnNode join && join.name.equals(CONCATENATION)) {
            constants.addAll(List.of(fixedParts(join)));
        } else if (instruction instanceof MethodInsnNode call) {
            invocations.add(site);
            add(callers, call.owner + call.name + call.desc, site);
        } else if (instruction instanceof InvokeDynamicInsnNode lambda
                && lambda.bsm.getName().equals("metafactory")) {
            Handle body = (Handle) lambda.bsmArgs[1];
            add(callers, body.getOwner() + body.getName() + body.getDesc(), site);
        } else if (instruction instanceof FieldInsnNode field
                && (field.getOpcode() == Opcodes.PUTFIELD || field.getOpcode() == Opcodes.PUTSTATIC)) {
            add(stores, field.owner + "." + field.name, site);
        } else if (instruction.getOpcode() == Opcodes.ARETURN) {
            add(returns, signature(site), site);
        }
    }

    private static void add(Map<String, List<Site>> index, String key, Site site) {
        index.computeIfAbsent(key, unused -> new ArrayList<>()).add(site);
    }

    private static String signature(Site site) {
        return site.owner() + site.method().name + site.method().desc;
    }

    /** The strings that an instruction may find on the stack, {@code depth} places below the top. */
    private Set<String> operand(Site site, int depth, @Nullable Call within) {
        Frame<SourceValue> frame = frames.computeIfAbsent(site.method(), method -> analyse(site))[
                site.method().instructions.indexOf(site.instruction())];
        Set<String> texts = new HashSet<>();
        for (AbstractInsnNode source : frame.getStack(frame.getStackSize() - 1 - depth).insns) {
            if (following.add(source)) {
                texts.addAll(produced(new Site(site.owner(), site.method(), source), within));
                following.remove(source);
            }
        }
        return texts.isEmpty() ? Set.of(UNKNOWN) : texts;
    }

    private Set<String> produced(Site site, @Nullable Call within) {
        AbstractInsnNode source = site.instruction();
        if (source instanceof LdcInsnNode constant && constant.cst instanceof String text) {
            return Set.of(text);
        }
        if (source instanceof InvokeDynamicInsnNode join && join.name.equals(CONCATENATION)) {
            return joined(site, fixedParts(join), within);
        }
        if (source instanceof VarInsnNode parameter) {
            return within != null
                    ? argument(within.site(), parameter.var, within.outer())
                    : all(callers, signature(site))
                            .flatMap(caller -> argument(caller, parameter.var, null).stream())
                            .collect(toSet());
        }
        if (source instanceof FieldInsnNode field) {
            return all(stores, field.owner + "." + field.name)
                    .flatMap(store -> operand(store, 0, null).stream())
                    .collect(toSet());
        }
        if (source instanceof MethodInsnNode call && returns.containsKey(call.owner + call.name + call.desc)) {
            return all(returns, call.owner + call.name + call.desc)
                    .flatMap(exit -> operand(exit, 0, new Call(site, within)).stream())
                    .collect(toSet());
        }
        return Set.of(UNKNOWN);
    }

    private static Stream<Site> all(Map<String, List<Site>> index, String key) {
        return index.getOrDefault(key, List.of()).stream();
    }

    /** There is an operand between each two of them. */
    private static String[] fixedParts(InvokeDynamicInsnNode join) {
        return ((String) join.bsmArgs[0]).split("\u0001", -1);
    }

    private Set<String> joined(Site site, String[] fixed, @Nullable Call within) {
        Set<String> texts = Set.of(fixed[0]);
        for (int i = 1; i < fixed.length; i++) {
            Set<String> operands = operand(site, fixed.length - 1 - i, within);
            String next = fixed[i];
            texts = texts.stream()
                    .flatMap(start -> operands.stream().map(operand -> start + operand + next))
                    .collect(toSet());
        }
        return texts;
    }

    /** Positions count the receiver. Where a lambda is made, only the values that it captures are known. */
    private Set<String> argument(Site call, int position, @Nullable Call within) {
        int operands = call.instruction() instanceof MethodInsnNode method
                ? Type.getArgumentCount(method.desc) + (method.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1)
                : Type.getArgumentCount(((InvokeDynamicInsnNode) call.instruction()).desc);
        return position < operands ? operand(call, operands - 1 - position, within) : Set.of(UNKNOWN);
    }

    private static Frame<SourceValue>[] analyse(Site site) {
        try {
            return new Analyzer<>(new Origins()).analyze(site.owner(), site.method());
        } catch (AnalyzerException e) {
            throw new IllegalStateException(signature(site), e);
        }
    }

    /** Traces a value past every variable to the instruction that made it. A parameter appears as a load of its position. */
    private static final class Origins extends SourceInterpreter {
        private int parameters;

        Origins() {
            super(Opcodes.ASM9);
        }

        @Override
        public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            return new SourceValue(type.getSize(), new VarInsnNode(Opcodes.ALOAD, parameters++));
        }

        @Override
        public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
            return value;
        }
    }
}
