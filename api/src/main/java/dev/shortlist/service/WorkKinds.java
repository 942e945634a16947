package dev.shortlist.service;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.jsontype.impl.TypeIdResolverBase;
import org.jspecify.annotations.Nullable;

/** Finds the records of {@link Work} by the names that queued jobs store, so that no second list of them is needed. */
final class WorkKinds extends TypeIdResolverBase {
    @Override
    public String idFromValue(Object work) {
        return idFromValueAndType(work, work.getClass());
    }

    @Override
    public String idFromValueAndType(@Nullable Object work, Class<?> type) {
        return type.getAnnotation(JsonTypeName.class).value();
    }

    @Override
    public @Nullable JavaType typeFromId(DatabindContext context, String kind) {
        for (Class<?> type : Work.class.getDeclaredClasses()) {
            if (type.isRecord() && idFromValueAndType(null, type).equals(kind)) {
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
