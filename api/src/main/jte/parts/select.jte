@import dev.shortlist.console.Display
@import java.util.List
@import java.util.Map
@param String label
@param String name
@param List<String> choices
@param String value = ""
@param String none = null
@param Map<String, String> labels = java.util.Map.of()
@param String hint = ""
<label>${label}
  <select name="${name}">
    @if(none != null)<option value="">${none}</option>@endif
    @for(String choice : Display.including(choices, List.of(value)))
      <option value="${choice}" selected="${choice.equals(value)}">${labels.getOrDefault(choice, choice)}</option>
    @endfor
  </select>
  @if(!hint.isEmpty())<small>${hint}</small>@endif
</label>
