@import dev.shortlist.console.Display
@import java.util.List
@param String label
@param String name
@param List<String> choices
@param String value = ""
@param String none = null
<label>${label}
  <select name="${name}">
    @if(none != null)<option value="">${none}</option>@endif
    @for(String choice : Display.including(choices, List.of(value)))
      <option value="${choice}" selected="${choice.equals(value)}">${choice}</option>
    @endfor
  </select>
</label>
