// Package v1 has a kind with each of controller-gen's markers for CRDs. Its Rust twin is in
// tests/cluster/controller_gen/twin.rs.
//
// +groupName=markers.example.com
// +kubebuilder:validation:Required
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// A widget.
// +kubebuilder:resource:path=widgets,singular=widget,shortName=wd,categories=tools,scope=Namespaced
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name=Replicas,type=integer,JSONPath=`.spec.replicas`,description="How many",format=int64,priority=1
// +kubebuilder:selectablefield:JSONPath=`.spec.color`
// +kubebuilder:storageversion
// +kubebuilder:metadata:labels="tier=core",annotations="owner=tools"
// +kubebuilder:validation:XValidation:rule="self.metadata.name != 'all'",message="the name is reserved"
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              WidgetSpec    `json:"spec"`
	Status            *WidgetStatus `json:"status,omitempty"`
}

// A widget.
type WidgetSpec struct {
	Replicas int64    `json:"replicas"`
	Color    Color    `json:"color"`
	Presence Presence `json:"presence"`
	Choices  Choices  `json:"choices"`
	Values   Values   `json:"values"`
	Items    Items    `json:"items"`
	Merging  Merging  `json:"merging"`
	Docs     Docs     `json:"docs"`
	Types    Types    `json:"types"`
}

type WidgetStatus struct {
	Replicas int64  `json:"replicas"`
	Selector string `json:"selector"`
}

// +k8s:enum
type Color string

const (
	Blue Color = "Blue"
	Red  Color = "Red"
)

type Presence struct {
	// +required
	Required string `json:"required,omitempty"`
	// +k8s:required
	RequiredK8s string `json:"requiredK8s,omitempty"`
	// +kubebuilder:validation:Required
	RequiredOld string `json:"requiredOld,omitempty"`
	// +optional
	Optional string `json:"optional"`
	// +k8s:optional
	OptionalK8s string `json:"optionalK8s"`
	// +kubebuilder:validation:Optional
	OptionalOld string `json:"optionalOld"`
	// +nullable
	Nullable *string `json:"nullable,omitempty"`
	// +default="stable"
	Track string `json:"track,omitempty"`
	// +kubebuilder:default=3
	Retries int64 `json:"retries,omitempty"`
	// +k8s:immutable
	Class string `json:"class"`
	// +k8s:immutable
	Zone *string `json:"zone,omitempty"`
}

// +kubebuilder:validation:AtMostOneOf=a;b
// +kubebuilder:validation:ExactlyOneOf=c;d
// +kubebuilder:validation:AtLeastOneOf=e;f
type Choices struct {
	A *string `json:"a,omitempty"`
	B *string `json:"b,omitempty"`
	C *string `json:"c,omitempty"`
	D *string `json:"d,omitempty"`
	E *string `json:"e,omitempty"`
	F *string `json:"f,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="self.low <= self.high",message="low is above high",messageExpression="'low is above ' + 'high'",reason=FieldValueForbidden,fieldPath=".low"
type Values struct {
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=9
	Low int64 `json:"low"`
	// +k8s:minimum=1
	// +k8s:maximum=9
	High int64 `json:"high"`
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:ExclusiveMinimum=true
	// +kubebuilder:validation:Maximum=100
	// +kubebuilder:validation:ExclusiveMaximum=true
	// +kubebuilder:validation:MultipleOf=5
	Percent int64 `json:"percent"`
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=9
	// +kubebuilder:validation:Pattern=`^[a-z]+$`
	Word string `json:"word"`
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=9
	// +kubebuilder:validation:UniqueItems=false
	Words []string `json:"words"`
	// +k8s:maxItems=3
	Few []string `json:"few"`
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=9
	Labels map[string]string `json:"labels"`
	// +kubebuilder:validation:Enum=80;443
	Port int64 `json:"port"`
	// +kubebuilder:validation:Format=hostname
	Host string `json:"host"`
	// +kubebuilder:validation:Type=string
	Text Text `json:"text"`
	// +kubebuilder:validation:XIntOrString
	Target intstr.IntOrString `json:"target"`
	// +kubebuilder:validation:XValidation:rule="self >= oldSelf.orValue(0)",optionalOldSelf=true
	Revision int64 `json:"revision"`
}

// +kubebuilder:validation:Type=string
type Text struct{}

func (Text) MarshalJSON() ([]byte, error) { return []byte(`""`), nil }

type Items struct {
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:ExclusiveMinimum=true
	// +kubebuilder:validation:items:Maximum=100
	// +kubebuilder:validation:items:ExclusiveMaximum=true
	// +kubebuilder:validation:items:MultipleOf=5
	Percents []int64 `json:"percents"`
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=9
	// +kubebuilder:validation:items:Pattern=`^[a-z]+$`
	// +kubebuilder:validation:items:Format=hostname
	// +kubebuilder:validation:items:Type=string
	// +kubebuilder:validation:items:XValidation:rule="self != 'localhost'"
	Hosts []string `json:"hosts"`
	// +kubebuilder:validation:items:MinItems=1
	// +kubebuilder:validation:items:MaxItems=9
	// +kubebuilder:validation:items:UniqueItems=false
	Rows [][]string `json:"rows"`
	// +kubebuilder:validation:items:MinProperties=1
	// +kubebuilder:validation:items:MaxProperties=9
	Labels []map[string]string `json:"labels"`
	// +kubebuilder:validation:items:Enum=80;443
	Ports []int64 `json:"ports"`
	// +kubebuilder:validation:items:XIntOrString
	Targets []intstr.IntOrString `json:"targets"`
	// +kubebuilder:validation:items:XEmbeddedResource
	// +kubebuilder:validation:items:XPreserveUnknownFields
	Resources []runtime.RawExtension `json:"resources"`
}

type Named struct {
	Name string `json:"name"`
}

type Merging struct {
	// +kubebuilder:pruning:PreserveUnknownFields
	Open Named `json:"open"`
	// +kubebuilder:validation:XPreserveUnknownFields
	OpenOld Named `json:"openOld"`
	// +kubebuilder:validation:EmbeddedResource
	Resource runtime.RawExtension `json:"resource"`
	// +kubebuilder:validation:XEmbeddedResource
	ResourceOld runtime.RawExtension `json:"resourceOld"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Anything Named `json:"anything"`
	// +listType=atomic
	Whole []string `json:"whole"`
	// +listType=set
	Set []string `json:"set"`
	// +listType=map
	// +listMapKey=name
	Keyed []Named `json:"keyed"`
	// +k8s:listType=map
	// +k8s:listMapKey=name
	KeyedK8s []Named `json:"keyedK8s"`
	// +mapType=granular
	Shared map[string]string `json:"shared"`
	// +structType=atomic
	Reference Named `json:"reference"`
}

type Docs struct {
	// Where the widget runs.
	// +kubebuilder:title="Region"
	// +kubebuilder:example="north"
	// +kubebuilder:externalDocs:url="https://example.com/regions",description="The regions"
	Region string `json:"region"`
}

// Types that need no marker.
type Types struct {
	Flag     bool               `json:"flag"`
	Signed   int32              `json:"signed"`
	Unsigned uint32             `json:"unsigned"`
	Ratio    float64            `json:"ratio"`
	Since    metav1.Time        `json:"since"`
	Either   intstr.IntOrString `json:"either"`
}
