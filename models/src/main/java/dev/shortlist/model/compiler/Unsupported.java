package dev.shortlist.model.compiler;

import dev.shortlist.model.pmml.Faults;
import org.dmg.pmml.PMMLObject;

/** Thrown for markup that the compiler does not support. The derived field that has the markup, or else the whole model, then runs on JPMML. */
public final class Unsupported extends RuntimeException {

    Unsupported(String what) {
        super(what, null, false, false);
    }

    Unsupported(PMMLObject element) {
        this(Faults.place(element));
    }

    Unsupported(String what, PMMLObject element) {
        this(what + " in " + Faults.place(element));
    }
}
