package dev.shortlist.service;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.jsontype.impl.TypeIdResolverBase;
import com.google.common.base.CaseFormat;
import org.jspecify.annotations.Nullable;

/** Names each kind of {@link Work} in JSON after its record, as "sample file" for SampleFile. Queued jobs store these names, so WorkTest pins them. */
final class WorkKinds extends TypeIdResolverBase {
    @Override
    public String idFromValue(Object work) {
        return idFromValueAndType(work, work.getClass());
    }

    @Override
    public String idFromValueAndType(@Nullable Object work, Class<?> type) {
        return CaseFormat.UPPER_CAMEL
                .to(CaseFormat.LOWER_HYPHEN, type.getSimpleName())
                .replace('-', ' ');
    }

    @Override
    public @Nullable JavaType typeFromId(DatabindContext context, String kind) {
        for (Class<?> type : Work.class.getDeclaredClasses()) {
            if (idFromValueAndType(null, type).equals(kind)) {
                return context.constructType(type);
            }
        }
        return null;
    }

    @Override
    public JsonTypeInfo.Id getMechanism() {
        return JsonTypeInfo.Id.CUSTOM;
    }
}
